import { Duplex } from 'readable-stream';
import { concat } from '../../../../../common/bytes.ts';
import type { Connection } from '../../../../kernel/kernel.ts';
import type { Packet } from '../../../../contract.ts';
import { systemError } from '../../../../kernel/system-error.ts';
import { abortError } from '../../errors.ts';
import type { Handle } from '../../process/event-loop.ts';
import type { Callback } from '../../program.ts';
import { asBuffer } from '../buffer.ts';
import {
  addressOf,
  ephemeralPort,
  familyOf,
  isLocal,
  localAddressOf,
  noNetwork,
  socketError,
} from './address.ts';
import { backgroundTimer, currentContext, host } from './host.ts';

/** Gives a socket its connection, once it has one. */
export const ATTACH = Symbol('attach');

/** After this much, a writer waits for a turn of the event loop, or an endless stream would never let it turn. */
const MAX_BURST_BYTES = 64 * 1024;

type Done = (error?: Error | null) => void;

export interface SocketOptions {
  allowHalfOpen?: boolean;
  signal?: AbortSignal;
  timeout?: number;
}

export class Socket extends Duplex {
  connecting = false;
  bytesRead = 0;
  bytesWritten = 0;
  remoteAddress?: string;
  remoteFamily?: string;
  remotePort?: number;
  localAddress?: string;
  localPort?: number;
  timeout?: number;
  /** The request or response that is being written to it. */
  declare _httpMessage?: object | null;
  #connection?: Connection;
  #handle?: Handle;
  #refed = true;
  #cancelTimeout?: () => void;
  #inContext = (callback: () => void): void => callback();
  #burst = 0;
  #peer: 'open' | 'ended' | 'closed' = 'open';

  constructor({ allowHalfOpen = false, signal }: SocketOptions = {}) {
    super({ allowHalfOpen, emitClose: false, highWaterMark: MAX_BURST_BYTES } as object);
    const abort = (): unknown => this.destroy(abortError(signal));
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    if (signal) this.once('close', () => signal.removeEventListener('abort', abort));
  }

  connect(...args: unknown[]): this {
    const { loop, kernel } = host;
    const { port, path, host: name = 'localhost', callback, endpoint } = addressOf(args);
    if (callback) this.once('connect', callback);
    if (this.destroyed) this.#reopen();
    const address = path ?? localAddressOf(name);
    this.connecting = true;
    this.#handle = loop.handle(this.#refed);
    this.#inContext = currentContext();
    const connected =
      path || isLocal(name)
        ? kernel.network.connect(endpoint, (packet) => this.#receive(packet))
        : Promise.reject(noNetwork(name));
    connected.then(
      (connection) =>
        loop.run(() => this.#inContext(() => this.#connected(connection, address, path ? undefined : port))),
      (error: Error) =>
        this.#later(() => {
          const cause = path && Reflect.get(error, 'code') === 'ECONNREFUSED' ? systemError('ENOENT') : error;
          this.destroy(socketError(cause, 'connect', address, path ? undefined : port));
        }),
    );
    return this;
  }

  [ATTACH](connection: Connection, address?: string, localPort?: number, remotePort?: number): void {
    if (address && localPort) {
      const remoteFamily = familyOf(address);
      Object.assign(this, {
        localAddress: address,
        localPort,
        remoteAddress: address,
        remoteFamily,
        remotePort,
      });
    }
    this.#connection = connection;
    this.#handle ??= host.loop.handle(this.#refed);
    connection.onPacket = (packet) => this.#receive(packet);
    this.read(0);
  }

  get pending(): boolean {
    return !this.#connection || this.destroyed;
  }

  get bufferSize(): number {
    return this.writableLength;
  }

  get readyState(): string {
    if (this.connecting) return 'opening';
    return this.readable ? (this.writable ? 'open' : 'readOnly') : this.writable ? 'writeOnly' : 'closed';
  }

  address(): object {
    return this.localAddress
      ? { address: this.localAddress, family: this.remoteFamily, port: this.localPort }
      : {};
  }

  setTimeout(milliseconds: number, callback?: Callback): this {
    this.timeout = milliseconds;
    if (callback) this[milliseconds ? 'once' : 'off']('timeout', callback);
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
    this.#refed = true;
    this.#handle?.ref();
    return this;
  }

  unref(): this {
    this.#refed = false;
    this.#handle?.unref();
    return this;
  }

  destroySoon(): void {
    this.end(() => this.destroy());
  }

  resetAndDestroy(): this {
    return this.destroy();
  }

  override _read(): void {}

  override _write(bytes: Uint8Array, _encoding: string, done: Done): void {
    this.#send(new Uint8Array(bytes), done);
  }

  override _writev(writes: { chunk: Uint8Array }[], done: Done): void {
    this.#send(concat(writes.map(({ chunk }) => chunk)), done);
  }

  override _final(done: Done): void {
    this.#send('end', done);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.connecting = false;
    this.#connection?.send('close');
    this.#handle?.close();
    this.#cancelTimeout?.();
    done(error);
    this.#later(() => this.emit('close', Boolean(error)));
  }

  #connected(connection: Connection, address: string, port?: number): void {
    if (this.destroyed) return connection.send('close');
    this.connecting = false;
    this[ATTACH](connection, address, port && ephemeralPort(), port);
    this.emit('connect');
    this.emit('ready');
  }

  /** Clients that reconnect use one socket again. */
  #reopen(): void {
    Reflect.get(this, '_undestroy').call(this);
    this.#connection = undefined;
    this.#peer = 'open';
  }

  #send(packet: Packet, done: Done): void {
    if (!this.#connection) return void this.once('connect', () => this.#send(packet, done));
    if (typeof packet !== 'string') {
      if (this.#peer === 'closed') return done(socketError(systemError('EPIPE'), 'write'));
      this.bytesWritten += packet.length;
      this.#burst += packet.length;
    }
    this.#connection.send(packet);
    this.#noteActivity();
    if (this.#burst < MAX_BURST_BYTES) return done();
    this.#burst = 0;
    this.#later(done);
  }

  #receive(packet: Packet): void {
    this.#later(() => {
      if (this.destroyed) return;
      this.#noteActivity();
      if (typeof packet !== 'string') {
        this.bytesRead += packet.length;
        return void this.push(asBuffer(packet));
      }
      if (this.#peer === 'open') this.push(null);
      this.#peer = packet === 'end' ? 'ended' : 'closed';
      this.read(0);
      if (packet !== 'close') return;
      this.#handle?.close();
      if (this.readableEnded) this.destroy();
      else this.once('end', () => this.destroy());
    });
  }

  #later(callback: () => void): void {
    host.loop.defer(() => this.#inContext(callback));
  }

  #noteActivity(): void {
    this.#cancelTimeout?.();
    if (this.timeout && !this.destroyed)
      this.#cancelTimeout = backgroundTimer(this.timeout, () => this.#inContext(() => this.emit('timeout')));
  }
}
