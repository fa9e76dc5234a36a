import type { Connection } from '../../../../kernel/kernel.ts';
import { codedError } from '../../errors.ts';
import type { Handle } from '../../process/event-loop.ts';
import type { Callback, Program } from '../../program.ts';
import { EventEmitter } from '../events.ts';
import { addressOf, ephemeralPort, socketError } from './address.ts';
import { ATTACH, Socket } from './socket.ts';

export class Server extends EventEmitter {
  protected readonly sockets = new Set<Socket>();
  readonly #program: Program;
  readonly #options?: { allowHalfOpen?: boolean };
  #address: { address: string; family: string; port: number } | null = null;
  #handle?: Handle;
  #refed = true;
  #closing = false;

  constructor(program: Program, ...args: unknown[]) {
    super();
    this.#program = program;
    this.#options = args.find((arg) => typeof arg === 'object') ?? undefined;
    const listener = args.find((arg) => typeof arg === 'function') as Callback | undefined;
    if (listener) this.on('connection', listener);
  }

  get listening(): boolean {
    return this.#address !== null;
  }

  listen(...args: unknown[]): this {
    if (this.#address)
      throw codedError(
        Error,
        'ERR_SERVER_ALREADY_LISTEN',
        'Listen method has been called more than once without closing.',
      );
    const { loop, kernel } = this.#program;
    const { port: wanted, host = '::', callback, signal } = addressOf(args);
    // Chosen here, because programs read the port back as soon as this returns.
    const port = wanted || ephemeralPort();
    const address = host === 'localhost' ? '127.0.0.1' : host;
    const bound = (this.#address = { address, family: address.includes(':') ? 'IPv6' : 'IPv4', port });
    this.#handle = loop.handle(this.#refed);
    if (callback) this.once('listening', callback);
    signal?.addEventListener('abort', () => this.close());
    loop.wait(kernel.network.listen(port, (connection) => this.#accept(connection, port))).then(
      () => loop.run(() => this.#address === bound && this.emit('listening')),
      (error: Error) =>
        loop.run(() => {
          this.#address = null;
          this.#handle?.close();
          this.emit('error', socketError(error, 'listen', address, port));
        }),
    );
    return this;
  }

  address(): object | null {
    return this.#address;
  }

  close(callback?: Callback): this {
    const error = this.#address
      ? undefined
      : codedError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.');
    if (callback) this.once('close', () => callback(error));
    if (this.#address) this.#program.kernel.network.unlisten(this.#address.port);
    this.#address = null;
    this.#handle?.close();
    this.#closing = true;
    this.#closeIfDrained();
    return this;
  }

  getConnections(callback: Callback): void {
    this.#program.loop.nextTick(() => callback(null, this.sockets.size));
  }

  ref(): this {
    this.#refed = true;
    this.#handle?.ref();
    return this;
  }

  unref(): this {
    this.#refed = false;
    this.#handle?.unref();
    return this;
  }

  #accept(connection: Connection, localPort: number): void {
    const socket = Object.assign(new Socket(this.#program, this.#options), {
      localPort,
      remotePort: ephemeralPort(),
      server: this,
    });
    socket[ATTACH](connection);
    this.sockets.add(socket);
    socket.on('close', () => {
      this.sockets.delete(socket);
      this.#closeIfDrained();
    });
    this.#program.loop.defer(() => this.emit('connection', socket));
  }

  #closeIfDrained(): void {
    if (!this.#closing || this.sockets.size > 0) return;
    this.#closing = false;
    this.#program.loop.nextTick(() => this.emit('close'));
  }
}
