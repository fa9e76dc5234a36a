import { Duplex } from 'readable-stream';
import type { Connection } from '../../../../kernel/kernel.ts';
import type { Packet } from '../../../../kernel/protocol.ts';
import type { Handle } from '../../process/event-loop.ts';
import type { Callback, Program } from '../../program.ts';
import { asBuffer } from '../buffer.ts';
import { addressOf, ephemeralPort, isLocal, noNetwork, socketError } from './address.ts';

/** Gives a socket its connection, once it has one. */
export const ATTACH = Symbol('attach');

export class Socket extends Duplex {
  connecting = false;
  bytesRead = 0;
  bytesWritten = 0;
  remoteAddress = '127.0.0.1';
  remoteFamily = 'IPv4';
  remotePort?: number;
  localAddress = '127.0.0.1';
  localPort?: number;
  timeout?: number;
  readonly #program: Program;
  #connection?: Connection;
  #handle?: Handle;
  #idleTimer?: ReturnType<typeof setTimeout>;
  #heardEnd = false;

  constructor(program: Program, options?: { allowHalfOpen?: boolean }) {
    super({ allowHalfOpen: options?.allowHalfOpen ?? false });
    this.#program = program;
  }

  connect(...args: unknown[]): this {
    const { loop, kernel } = this.#program;
    const { port, host = 'localhost', callback } = addressOf(args);
    if (callback) this.once('connect', callback);
    Object.assign(this, { connecting: true, remotePort: port, localPort: ephemeralPort() });
    this.#handle = loop.handle();
    const connected = isLocal(host)
      ? kernel.network.connect(port, (packet) => this.#receive(packet))
      : Promise.reject(noNetwork(host));
    connected.then(
      (connection) =>
        loop.run(() => {
          if (this.destroyed) return connection.send('close');
          this.connecting = false;
          this[ATTACH](connection);
          this.emit('connect');
          this.emit('ready');
        }),
      (error: Error) => loop.defer(() => this.destroy(socketError(error, 'connect', '127.0.0.1', port))),
    );
    return this;
  }

  [ATTACH](connection: Connection): void {
    this.#connection = connection;
    this.#handle ??= this.#program.loop.handle();
    connection.onPacket = (packet) => this.#receive(packet);
    this.read(0);
  }

  get pending(): boolean {
    return !this.#connection;
  }

  get readyState(): string {
    if (this.connecting) return 'opening';
    return this.readable ? (this.writable ? 'open' : 'readOnly') : this.writable ? 'writeOnly' : 'closed';
  }

  address(): object {
    return { address: this.localAddress, family: 'IPv4', port: this.localPort };
  }

  setTimeout(milliseconds: number, callback?: Callback): this {
    this.timeout = milliseconds;
    if (callback) this.once('timeout', callback);
    this.#noteActivity();
    return this;
  }

  /** There are no packets to delay or lose. */
  setNoDelay(): this {
    return this;
  }

  setKeepAlive(): this {
    return this;
  }

  ref(): this {
    this.#handle?.ref();
    return this;
  }

  unref(): this {
    this.#handle?.unref();
    return this;
  }

  destroySoon(): void {
    this.end(() => this.destroy());
  }

  override _read(): void {}

  override _write(bytes: Uint8Array, _encoding: string, done: () => void): void {
    this.bytesWritten += bytes.length;
    this.#send(new Uint8Array(bytes), done);
  }

  override _final(done: () => void): void {
    this.#send('end', done);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.connecting = false;
    this.#connection?.send('close');
    this.#handle?.close();
    clearTimeout(this.#idleTimer);
    done(error);
  }

  #send(packet: Packet, done: () => void): void {
    if (!this.#connection) return void this.once('connect', () => this.#send(packet, done));
    this.#connection.send(packet);
    this.#noteActivity();
    done();
  }

  #receive(packet: Packet): void {
    this.#program.loop.defer(() => {
      if (this.destroyed) return;
      this.#noteActivity();
      if (typeof packet !== 'string') {
        this.bytesRead += packet.length;
        return void this.push(asBuffer(packet));
      }
      if (!this.#heardEnd) this.push(null);
      this.#heardEnd = true;
      this.read(0);
      if (packet !== 'close') return;
      this.#handle?.close();
      if (this.readableEnded) this.destroy();
      else this.once('end', () => this.destroy());
    });
  }

  #noteActivity(): void {
    clearTimeout(this.#idleTimer);
    if (this.timeout)
      this.#idleTimer = setTimeout(() => this.#program.loop.defer(() => this.emit('timeout')), this.timeout);
  }
}
