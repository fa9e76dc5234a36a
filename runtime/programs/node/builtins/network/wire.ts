import type { Packet } from '../../../../contract.ts';
import type { Connection } from '../../../../kernel/kernel.ts';
import type { Address } from '../../../../kernel/protocol.ts';
import type { Handle } from '../../process/event-loop.ts';
import { isLocal, noNetwork } from './address.ts';
import { host } from './host.ts';

export interface ConnectRequest {
  endpoint: Address;
  /** The host's name, for a port. */
  name?: string;
  /** Given 0 on success. */
  oncomplete(failure: 0 | Error): void;
}

/**
 * A socket's `_handle`: its end of a connection in the kernel. It has the shape of Node's, since nock and msw mock a
 * server by replacing its `connect`, and let a request through by giving one socket the handle of another.
 */
export class Wire {
  /** How far the other end has come. */
  peer: 'open' | 'ended' | 'closed' = 'open';
  readonly #receive: (packet: Packet) => void;
  #connection?: Connection;
  #handle?: Handle;
  #refed = true;
  #isClosed = false;

  constructor(receive: (packet: Packet) => void) {
    this.#receive = receive;
  }

  connect({ endpoint, name, oncomplete }: ConnectRequest): void {
    const { loop, kernel } = host;
    this.#handle = loop.handle(this.#refed);
    const connected =
      name && !isLocal(name)
        ? Promise.reject(noNetwork(name))
        : kernel.network.connect(endpoint, this.#receive);
    connected.then(
      (connection) => loop.run(() => (this.attach(connection), oncomplete(0))),
      (error: Error) => loop.defer(() => oncomplete(error)),
    );
  }

  attach(connection: Connection): void {
    if (this.#isClosed) return connection.send('close');
    this.#connection = connection;
    this.#handle ??= host.loop.handle(this.#refed);
    connection.onPacket = this.#receive;
  }

  send(packet: Packet): void {
    if (!this.#isClosed) this.#connection?.send(packet);
  }

  /** Sends a packet, and keeps the next one that arrives from the socket. */
  ask(packet: Packet, onAnswer: (answer: Packet) => void): void {
    const connection = this.#connection;
    if (!connection) return;
    connection.onPacket = (answer) => {
      connection.onPacket = this.#receive;
      host.loop.defer(() => onAnswer(answer));
    };
    this.send(packet);
  }

  close(): void {
    this.send('close');
    this.#isClosed = true;
    this.#handle?.close();
  }

  hasRef(): boolean {
    return this.#refed;
  }

  ref(): void {
    this.#refed = true;
    this.#handle?.ref();
  }

  unref(): void {
    this.#refed = false;
    this.#handle?.unref();
  }
}
