import type { Connection } from '../../../../kernel/kernel.ts';
import { codedError } from '../../errors.ts';
import type { Handle } from '../../process/event-loop.ts';
import type { Callback } from '../../program.ts';
import { EventEmitter } from '../events.ts';
import {
  addressOf,
  ephemeralPort,
  familyOf,
  isLocal,
  localAddressOf,
  notBindable,
  socketError,
} from './address.ts';
import { currentContext, host } from './host.ts';
import { Socket } from './socket.ts';

interface Binding {
  /** What the kernel knows it by: a port, or an absolute path. */
  endpoint: number | string;
  address: { address: string; family: string; port: number } | string;
}

export class Server extends EventEmitter {
  maxConnections?: number;
  readonly #sockets = new Set<Socket>();
  readonly #options: { allowHalfOpen?: boolean; pauseOnConnect?: boolean };
  #bound?: Binding;
  #handle?: Handle;
  #refed = true;
  #closing = false;

  constructor(...args: unknown[]) {
    super();
    this.#options = args.find((arg) => typeof arg === 'object') ?? {};
    const listener = args.find((arg) => typeof arg === 'function') as Callback | undefined;
    if (listener) this.on('connection', listener);
  }

  get listening(): boolean {
    return this.#bound !== undefined;
  }

  /** supertest closes only a server that has one. */
  get _handle(): object | null {
    return this.#bound ?? null;
  }

  listen(...args: unknown[]): this {
    if (this.#bound)
      throw codedError(
        Error,
        'ERR_SERVER_ALREADY_LISTEN',
        'Listen method has been called more than once without closing.',
      );
    const { loop, kernel } = host;
    const { port: wanted, path, host: name, endpoint, callback, signal } = addressOf(args);
    // Chosen here, because programs read the port back as soon as this returns.
    const port = path ? undefined : wanted || ephemeralPort();
    const address = path ?? (name === '0.0.0.0' || name === '::' ? name : name ? localAddressOf(name) : '::');
    if (callback) this.once('listening', callback);
    if (!path && name && !isLocal(name)) {
      loop.defer(() => this.emit('error', notBindable(name, wanted)));
      return this;
    }
    const bound = (this.#bound = port
      ? { endpoint: port, address: { address, family: familyOf(address), port } }
      : { endpoint, address });
    const inContext = currentContext();
    this.#handle = loop.handle(this.#refed);
    if (signal?.aborted) loop.nextTick(() => this.close());
    signal?.addEventListener('abort', () => this.close());
    const accept = (connection: Connection): void => this.#accept(connection, address, port);
    loop.wait(kernel.network.listen(bound.endpoint, accept)).then(
      () => loop.run(() => inContext(() => this.#bound === bound && this.emit('listening'))),
      (error: Error) =>
        loop.run(() => {
          this.#bound = undefined;
          this.#handle?.close();
          inContext(() => this.emit('error', socketError(error, 'listen', address, port)));
        }),
    );
    return this;
  }

  address(): Binding['address'] | null {
    return this.#bound?.address ?? null;
  }

  close(callback?: Callback): this {
    const error = this.#bound ? [] : [codedError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.')];
    if (typeof callback === 'function') this.once('close', () => callback(...error));
    if (this.#bound) host.kernel.network.unlisten(this.#bound.endpoint);
    this.#bound = undefined;
    this.#handle?.close();
    this.#closing = true;
    this.#closeIfDrained();
    return this;
  }

  [Symbol.asyncDispose](): Promise<unknown> {
    return new Promise((resolve) => this.close(resolve));
  }

  getConnections(callback: Callback): this {
    host.loop.nextTick(() => callback(null, this.#sockets.size));
    return this;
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

  #accept(connection: Connection, address: string, port?: number): void {
    if (this.#sockets.size >= (this.maxConnections ?? Infinity)) {
      host.loop.defer(() => this.emit('drop'));
      return connection.send('close');
    }
    const socket = Object.assign(new Socket({ allowHalfOpen: this.#options.allowHalfOpen }), {
      server: this,
    });
    socket._handle.attach(connection);
    socket._opened(address === '::' ? '::ffff:127.0.0.1' : localAddressOf(address), port, ephemeralPort());
    if (this.#options.pauseOnConnect) socket.pause();
    this.#sockets.add(socket);
    socket.on('close', () => {
      this.#sockets.delete(socket);
      this.#closeIfDrained();
    });
    host.loop.defer(() => this.emit('connection', socket));
  }

  #closeIfDrained(): void {
    if (!this.#closing || this.#sockets.size > 0) return;
    this.#closing = false;
    host.loop.nextTick(() => this.emit('close'));
  }
}
