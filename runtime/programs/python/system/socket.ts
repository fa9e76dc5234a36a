import type { Packet } from '../../../contract.ts';
import type { Connection } from '../../../kernel/kernel.ts';
import type { Address } from '../../../kernel/protocol.ts';
import { systemError } from '../../../kernel/system-error.ts';
import type { System } from './system.ts';
import { Channel, type Status } from './descriptors.ts';
import { ByteQueue } from './streams.ts';

export interface Endpoint {
  host: number[];
  port: number;
}

export const LOOPBACK = [127, 0, 0, 1];
export const STREAM = 1;
const FIRST_FREE_PORT = 32_768;

export const somePort = (): number => FIRST_FREE_PORT + Math.floor(Math.random() * 28_000);

/** A socket on the sandbox's loopback, which is all the network that there is. */
export class Socket extends Channel {
  type = STREAM;
  local: Endpoint = { host: [0, 0, 0, 0], port: 0 };
  remote?: Endpoint;
  /** Set while it listens: the connections that have not been accepted yet. */
  backlog?: Socket[];
  hasListened = false;
  readonly #system: System;
  readonly #received = new ByteQueue();
  #connection?: Connection;
  #address?: Address;
  #canSend = false;

  constructor(system: System) {
    super();
    this.#system = system;
  }

  static pair(system: System): Socket[] {
    const [one, other] = [new Socket(system), new Socket(system)];
    one.#attach({ send: other.#receive });
    other.#attach({ send: one.#receive });
    return [one, other];
  }

  status = (): Status => ({ kind: 'socket' });

  override readable(): boolean {
    return this.backlog ? this.backlog.length > 0 : this.#received.ready;
  }

  read(length: number, peek = false): Uint8Array {
    return this.#received.take(length, peek);
  }

  write(bytes: Uint8Array): void {
    if (!this.#canSend) throw systemError('EPIPE');
    this.#connection?.send(bytes);
  }

  async listen(address: Address): Promise<void> {
    const backlog: Socket[] = [];
    await this.#system.kernel.network.listen(address, (connection) => {
      const accepted = new Socket(this.#system);
      accepted.local = { host: LOOPBACK, port: this.local.port };
      connection.onPacket = accepted.#receive;
      accepted.#attach(connection);
      backlog.push(accepted);
      this.#system.scheduler.notify();
    });
    this.#address = address;
    this.backlog = backlog;
    this.hasListened = true;
  }

  stopListening(): void {
    if (this.#address !== undefined) this.#system.kernel.network.unlisten(this.#address);
    for (const waiting of this.backlog ?? []) waiting.close();
    this.#address = this.backlog = undefined;
  }

  async connect(address: Address): Promise<void> {
    this.#attach(await this.#system.kernel.network.connect(address, this.#receive));
  }

  endSending(): void {
    if (this.#canSend) this.#connection?.send('end');
    this.#canSend = false;
  }

  endReceiving(): void {
    this.#received.ended = true;
  }

  override close(): void {
    this.stopListening();
    this.endSending();
    this.endReceiving();
    this.#connection?.send('close');
  }

  #attach(connection: Connection): void {
    this.#connection = connection;
    this.#canSend = true;
    this.remote = { host: LOOPBACK, port: somePort() };
  }

  #receive = (packet: Packet): void => {
    if (typeof packet !== 'string') this.#received.push(packet);
    else this.#received.ended = true;
    if (packet === 'close') this.#canSend = false;
    this.#system.scheduler.notify();
  };
}
