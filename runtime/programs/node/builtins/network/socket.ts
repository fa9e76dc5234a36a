import { Duplex } from 'readable-stream';
import { concat } from '../../../../../common/bytes.ts';
import type { Packet } from '../../../../contract.ts';
import { systemError } from '../../../../kernel/system-error.ts';
import { abortError } from '../../errors.ts';
import type { Callback } from '../../program.ts';
import { asBuffer } from '../buffer.ts';
import { addressOf, ephemeralPort, familyOf, localAddressOf, socketError } from './address.ts';
import { backgroundTimer, currentContext, host } from './host.ts';
import { Wire } from './wire.ts';

/** After this much, a writer waits for a turn of the event loop, or an endless stream would never let it turn. */
const MAX_BURST_BYTES = 64 * 1024;

type Done = (error?: Error | null) => void;

export interface SocketOptions {
  allowHalfOpen?: boolean;
  signal?: AbortSignal;
  timeout?: number;
}

/** Mocks call its methods through a proxy, which cannot reach `#private` members. */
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
  _handle = this._newWire();
  private _isOpen = false;
  private _burst = 0;
  private _cancelTimeout?: () => void;
  private _inContext = (callback: () => void): void => callback();

  constructor({ allowHalfOpen = false, signal }: SocketOptions = {}) {
    super({ allowHalfOpen, emitClose: false, highWaterMark: MAX_BURST_BYTES } as object);
    const abort = (): unknown => this.destroy(abortError(signal));
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    if (signal) this.once('close', () => signal.removeEventListener('abort', abort));
  }

  connect(...args: unknown[]): this {
    const { port, path, host: name = 'localhost', callback, endpoint } = addressOf(args);
    const [address, remotePort] = path ? [path] : [localAddressOf(name), port];
    if (callback) this.once('connect', callback);
    if (this.destroyed) this._reopen();
    this.connecting = true;
    this._inContext = currentContext();
    const complete = (failure: 0 | Error): void => {
      if (this.destroyed) return;
      if (failure) {
        const cause =
          path && Reflect.get(failure, 'code') === 'ECONNREFUSED' ? systemError('ENOENT') : failure;
        return void this.destroy(socketError(cause, 'connect', address, remotePort));
      }
      this.connecting = false;
      this._opened(address, remotePort && ephemeralPort(), remotePort);
      this.emit('connect');
      this.emit('ready');
    };
    this._handle.connect({
      endpoint,
      name: path ? undefined : name,
      oncomplete: (failure) => this._inContext(() => complete(failure)),
    });
    return this;
  }

  /** A socket at a path has no ports. */
  _opened(address: string, localPort?: number, remotePort?: number): void {
    if (localPort)
      Object.assign(this, {
        localAddress: address,
        localPort,
        remoteAddress: address,
        remoteFamily: familyOf(address),
        remotePort,
      });
    this._isOpen = true;
    this.read(0);
  }

  get pending(): boolean {
    return !this._isOpen || this.destroyed;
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
    this._unrefTimer();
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
    this._handle.ref();
    return this;
  }

  unref(): this {
    this._handle.unref();
    return this;
  }

  destroySoon(): void {
    this.end(() => this.destroy());
  }

  resetAndDestroy(): this {
    return this.destroy();
  }

  override _read(): void {}

  override _write(bytes: Uint8Array, encoding: string, done: Done): void {
    this._writeGeneric(false, bytes, encoding, done);
  }

  override _writev(writes: { chunk: Uint8Array }[], done: Done): void {
    this._writeGeneric(false, asBuffer(concat(writes.map(({ chunk }) => chunk))), 'buffer', done);
  }

  _writeGeneric(_isList: boolean, bytes: Uint8Array, _encoding: string, done: Done = () => {}): void {
    this._whenConnected(() => {
      if (this._handle.peer === 'closed') return done(socketError(systemError('EPIPE'), 'write'));
      this._handle.send(new Uint8Array(bytes));
      this._unrefTimer();
      this.bytesWritten += bytes.length;
      this._burst += bytes.length;
      if (this._burst < MAX_BURST_BYTES) return done();
      this._burst = 0;
      this._later(done);
    });
  }

  override _final(done: Done): void {
    this._whenConnected(() => (this._handle.send('end'), done()));
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.connecting = false;
    this._handle.close();
    this._cancelTimeout?.();
    done(error);
    this._later(() => this.emit('close', Boolean(error)));
  }

  /** Starts the wait for 'timeout' again. */
  _unrefTimer(): void {
    this._cancelTimeout?.();
    if (this.timeout && !this.destroyed)
      this._cancelTimeout = backgroundTimer(this.timeout, () => this._inContext(() => this.emit('timeout')));
  }

  private _whenConnected(action: () => void): void {
    if (this.connecting) this.once('connect', action);
    else action();
  }

  private _newWire(): Wire {
    const wire: Wire = new Wire((packet) => this._later(() => this._receive(wire, packet)));
    return wire;
  }

  /** Clients that reconnect use one socket again. */
  private _reopen(): void {
    Reflect.get(this, '_undestroy').call(this);
    this._handle = this._newWire();
    this._isOpen = false;
  }

  private _receive(wire: Wire, packet: Packet): void {
    if (this.destroyed || wire !== this._handle) return;
    this._unrefTimer();
    if (typeof packet !== 'string') {
      this.bytesRead += packet.length;
      return void this.push(asBuffer(packet));
    }
    if (wire.peer === 'open') this.push(null);
    wire.peer = packet === 'end' ? 'ended' : 'closed';
    this.read(0);
    if (packet !== 'close') return;
    wire.close();
    if (this.readableEnded) this.destroy();
    else this.once('end', () => this.destroy());
  }

  private _later(callback: () => void): void {
    host.loop.defer(() => this._inContext(callback));
  }
}
