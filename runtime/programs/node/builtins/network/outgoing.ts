import { Stream } from 'readable-stream';
import { concat } from '../../../../../common/bytes.ts';
import { encode } from '../../../../kernel/bytes.ts';
import { serializeHead, type Field } from '../../../../kernel/http-wire.ts';
import { codedError, invalidType } from '../../errors.ts';
import type { Callback } from '../../program.ts';
import { bytesOf } from '../buffer.ts';
import { validateHeaderName, validateHeaderValue, type GivenHeaders, type HeaderValue } from './headers.ts';
import { host } from './host.ts';
import type { Socket } from './socket.ts';

const FIELDS = Symbol('headers');
const STATE = Symbol('state');

interface State {
  /** The head, once it is fixed and until it is sent. */
  unsent?: Uint8Array;
  knownLength?: number;
  trailers: Field[];
  /** Names that the program removed, and that therefore get no usual value. */
  removed: Set<string>;
  /** What was written before there was a socket. */
  waiting: [Uint8Array, Callback | undefined][];
  closed?: boolean;
}

/**
 * What a response and a request have in common: headers until the first write, then a framed body. Frameworks add
 * methods such as `send`, so those that Node does not have begin with an underscore.
 */
export class Outgoing extends (Stream as unknown as typeof import('node:stream').Stream) {
  declare socket: Socket | null;
  declare finished: boolean;
  declare writableFinished: boolean;
  declare destroyed: boolean;
  declare sendDate: boolean;
  declare shouldKeepAlive: boolean;
  declare chunkedEncoding: boolean;
  declare useChunkedEncodingByDefault: boolean;
  /** The head as it goes out. Packages look here to learn whether it has been fixed. */
  declare _header: string | null;
  declare _hasBody: boolean;
  declare _keepAliveTimeout?: number;
  declare _maxRequestsPerSocket?: number;
  declare maxRequestsOnConnectionReached?: boolean;
  declare [FIELDS]: Map<string, [string, HeaderValue]>;
  declare [STATE]: State;

  setUp(..._args: never[]): void {
    Reflect.apply(Stream, this, []);
    Object.assign(this, {
      socket: null,
      finished: false,
      writable: true,
      writableFinished: false,
      destroyed: false,
    });
    Object.assign(this, {
      sendDate: false,
      shouldKeepAlive: true,
      chunkedEncoding: false,
      useChunkedEncodingByDefault: true,
    });
    Object.assign(this, { _header: null, _hasBody: true });
    this[FIELDS] = new Map();
    this[STATE] = { trailers: [], removed: new Set(), waiting: [] };
  }

  get closed(): boolean {
    return this[STATE].closed ?? false;
  }

  get writableNeedDrain(): boolean {
    return (
      !this.finished &&
      !this.destroyed &&
      Boolean(this.socket && Reflect.get(this.socket, 'writableNeedDrain'))
    );
  }

  get writableLength(): number {
    return this.socket?.writableLength ?? 0;
  }

  get writableHighWaterMark(): number {
    return this.socket?.writableHighWaterMark ?? 65_536;
  }

  get headersSent(): boolean {
    return this._header !== null;
  }

  get writableEnded(): boolean {
    return this.finished;
  }

  get connection(): Socket | null {
    return this.socket;
  }

  set connection(socket: Socket | null) {
    this.socket = socket;
  }

  setHeader(name: string, value: HeaderValue): this {
    this._requireUnsent('set');
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this[FIELDS].set(name.toLowerCase(), [name, value]);
    return this;
  }

  setHeaders(headers: Iterable<[string, HeaderValue]>): this {
    this._addHeaders([...headers] as HeaderValue[]);
    return this;
  }

  appendHeader(name: string, value: HeaderValue): this {
    const before = this.getHeader(name);
    return this.setHeader(name, before === undefined ? value : [before, value].flat().map(String));
  }

  getHeader(name: string): HeaderValue | undefined {
    return this[FIELDS].get(name.toLowerCase())?.[1];
  }

  getHeaders(): Record<string, HeaderValue> {
    return Object.assign(
      Object.create(null),
      Object.fromEntries([...this[FIELDS]].map(([name, [, value]]) => [name, value])),
    );
  }

  getHeaderNames(): string[] {
    return [...this[FIELDS].keys()];
  }

  getRawHeaderNames(): string[] {
    return [...this[FIELDS].values()].map(([name]) => name);
  }

  hasHeader(name: string): boolean {
    return this[FIELDS].has(name.toLowerCase());
  }

  removeHeader(name: string): void {
    this._requireUnsent('remove');
    this[FIELDS].delete(name.toLowerCase());
    this[STATE].removed.add(name.toLowerCase());
  }

  addTrailers(trailers: Record<string, string> | Field[]): void {
    this[STATE].trailers = Array.isArray(trailers) ? trailers : Object.entries(trailers);
  }

  assignSocket(socket: Socket): void {
    if (socket._httpMessage)
      throw codedError(Error, 'ERR_HTTP_SOCKET_ASSIGNED', 'ServerResponse has an already assigned socket');
    socket._httpMessage = this;
    this.socket = socket;
    this.emit('socket', socket);
    for (const [bytes, sent] of this[STATE].waiting.splice(0)) this._writeRaw(bytes, sent);
  }

  detachSocket(socket: Socket): void {
    socket._httpMessage = this.socket = null;
  }

  emitClose(): void {
    if (this.closed) return;
    this.destroyed = this[STATE].closed = true;
    this.emit('close');
  }

  flushHeaders(): void {
    this._transmit();
  }

  write(chunk: unknown, ...rest: unknown[]): boolean {
    const callback = rest.find((arg) => typeof arg === 'function') as Callback | undefined;
    const bytes = bodyBytes(chunk, rest[0]);
    if (!this.finished && !this.destroyed) {
      this._gatherUntilNextTick();
      return this._transmit(bytes, false, callback);
    }
    const error = this.finished
      ? codedError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end')
      : codedError(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed');
    const isHeard = !this.destroyed;
    host.loop.nextTick(() => (callback?.(error), isHeard && !this.closed && this.emit('error', error)));
    return false;
  }

  end(...args: unknown[]): this {
    const callback = args.find((arg) => typeof arg === 'function') as Callback | undefined;
    const [chunk, encoding] = args.filter((arg) => typeof arg !== 'function');
    if (this.finished && chunk) Outgoing.prototype.write.call(this, chunk, callback);
    else if (callback && this.writableFinished)
      callback(
        codedError(Error, 'ERR_STREAM_ALREADY_FINISHED', 'Cannot call end after a stream was finished'),
      );
    else if (callback) this.once('finish', callback);
    if (this.finished) return this;
    const bytes = bodyBytes(chunk || '', encoding);
    const { socket } = this;
    this[STATE].knownLength = bytes.length;
    this._transmit(bytes, true, (error) => {
      this.writableFinished = true;
      if (!error) this.emit('finish');
    });
    this.finished = true;
    if (socket?.writableCorked) socket.uncork();
    return this;
  }

  destroy(error?: Error): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    if (this.socket) this.socket.destroy(error);
    else this.once('socket', (socket: Socket) => socket.destroy(error));
    return this;
  }

  setTimeout(milliseconds: number, callback?: Callback): this {
    if (callback) this.on('timeout', callback);
    if (this.socket) this.socket.setTimeout(milliseconds);
    else this.once('socket', (socket: Socket) => socket.setTimeout(milliseconds));
    return this;
  }

  /** The writes of one tick are gathered anyway. */
  cork(): void {}

  uncork(): void {}

  /** Fixes the head, if the program has not. Subclasses know its first line. */
  _implicitHeader(): void {}

  protected _requireUnsent(verb: string): void {
    if (this.headersSent)
      throw codedError(
        Error,
        'ERR_HTTP_HEADERS_SENT',
        `Cannot ${verb} headers after they are sent to the client`,
      );
  }

  /** A name that is given replaces what it had, and may be given more than once. */
  protected _addHeaders(given: GivenHeaders): void {
    if (!Array.isArray(given))
      return Object.entries(given).forEach(([name, value]) => this.setHeader(name, value));
    const flat = Array.isArray(given[0]) ? given.flat() : given;
    for (let at = 0; at < flat.length; at += 2) this[FIELDS].delete(String(flat[at]).toLowerCase());
    for (let at = 0; at < flat.length; at += 2)
      this.appendHeader(flat[at] as string, flat[at + 1] as HeaderValue);
  }

  /** `usual` holds the headers to add where the program neither set nor removed one of that name. */
  protected _fixHead(line: string, usual: Record<string, string>, expectsBody: boolean): void {
    const state = this[STATE];
    const isOurs = (name: string): boolean => !this.hasHeader(name) && !state.removed.has(name.toLowerCase());
    const framing = this._chooseFraming(expectsBody, isOurs);
    if (this.hasHeader('connection'))
      this.shouldKeepAlive = !/\bclose\b/i.test(String(this.getHeader('connection')));
    const offersMore = this.shouldKeepAlive && !this.maxRequestsOnConnectionReached;
    const added = { ...usual, Connection: offersMore ? 'keep-alive' : 'close' } as Record<string, string>;
    if (offersMore && this._keepAliveTimeout && isOurs('connection')) {
      const max = this._maxRequestsPerSocket ? `, max=${this._maxRequestsPerSocket}` : '';
      added['Keep-Alive'] = `timeout=${Math.floor(this._keepAliveTimeout / 1000)}${max}`;
    }
    const headers = [...this[FIELDS].values()].flatMap(([name, value]): Field[] => {
      const values = [value].flat().map(String);
      return (/^cookie$/i.test(name) ? [values.join('; ')] : values).map((one) => [name, one]);
    });
    headers.push(...Object.entries({ ...added, ...framing }).filter(([name]) => isOurs(name)));
    state.unsent = serializeHead(line, headers);
    this._header = bytesOf(state.unsent).toString('latin1');
  }

  protected _writeRaw(bytes: Uint8Array, sent?: Callback): boolean {
    const { socket } = this;
    if (socket && socket._httpMessage === this)
      return !socket.destroyed && socket.writable && socket.write(bytes, sent);
    this[STATE].waiting.push([bytes, sent]);
    return true;
  }

  /** As in Node, a response that fails in the tick of its first write has sent nothing. */
  private _gatherUntilNextTick(): void {
    const { socket } = this;
    if (socket?.writableCorked !== 0) return;
    socket.cork();
    host.loop.nextTick(() => socket.uncork());
  }

  /** Chooses how the other side learns where the body ends, and returns the header that says so. */
  private _chooseFraming(expectsBody: boolean, isOurs: (name: string) => boolean): Record<string, string> {
    const { knownLength } = this[STATE];
    this.chunkedEncoding = this._hasBody && /chunked/i.test(String(this.getHeader('transfer-encoding')));
    const isSaid = this.hasHeader('content-length') || this.hasHeader('transfer-encoding');
    if (!this._hasBody || isSaid || !expectsBody) return {};
    if (
      this.useChunkedEncodingByDefault &&
      knownLength !== undefined &&
      isOurs('content-length') &&
      !this.hasHeader('trailer')
    )
      return { 'Content-Length': String(knownLength) };
    this.chunkedEncoding = this.useChunkedEncodingByDefault && isOurs('transfer-encoding');
    if (!this.chunkedEncoding) this.shouldKeepAlive = false;
    return this.chunkedEncoding ? { 'Transfer-Encoding': 'chunked' } : {};
  }

  private _transmit(bytes?: Uint8Array, last = false, sent?: Callback): boolean {
    if (!this.headersSent) this._implicitHeader();
    const { unsent, trailers } = this[STATE];
    const parts = unsent ? [unsent] : [];
    const chunked = this.chunkedEncoding;
    this[STATE].unsent = undefined;
    if (bytes?.length && this._hasBody)
      parts.push(
        ...(chunked ? [encode(`${bytes.length.toString(16)}\r\n`), bytes, encode('\r\n')] : [bytes]),
      );
    if (last && chunked) parts.push(serializeHead('0', trailers));
    return this._writeRaw(concat(parts), sent);
  }
}

function bodyBytes(chunk: unknown, encoding: unknown): Uint8Array {
  if (typeof chunk !== 'string' && !ArrayBuffer.isView(chunk))
    throw invalidType('chunk', 'of type string or an instance of Buffer or Uint8Array', chunk);
  return bytesOf(chunk, typeof encoding === 'string' ? encoding : undefined);
}
