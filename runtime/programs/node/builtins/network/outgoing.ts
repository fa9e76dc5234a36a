import { Stream } from 'readable-stream';
import { concat } from '../../../../../common/bytes.ts';
import { encode } from '../../../../kernel/bytes.ts';
import { HEADER_NAME, HEADER_VALUE, serializeHead } from '../../../../kernel/http-wire.ts';
import { codedError } from '../../errors.ts';
import type { Callback } from '../../program.ts';
import { bytesOf } from '../buffer.ts';
import type { Socket } from './socket.ts';

export type HeaderValue = string | number | string[];

export function validateHeaderName(name: string): void {
  if (typeof name === 'string' && HEADER_NAME.test(name)) return;
  throw codedError(TypeError, 'ERR_INVALID_HTTP_TOKEN', `Header name must be a valid HTTP token ["${name}"]`);
}

export function validateHeaderValue(name: string, value: unknown): void {
  if (value === undefined)
    throw codedError(
      TypeError,
      'ERR_HTTP_INVALID_HEADER_VALUE',
      `Invalid value "undefined" for header "${name}"`,
    );
  if (!HEADER_VALUE.test(String(value)))
    throw codedError(TypeError, 'ERR_INVALID_CHAR', `Invalid character in header content ["${name}"]`);
}

const FIELDS = Symbol('headers');
const FRAMING = Symbol('framing');

/** What a response and a request have in common: headers until the first write, then a framed body. */
export class Outgoing extends (Stream as unknown as typeof import('node:stream').Stream) {
  declare socket: Socket | null;
  declare finished: boolean;
  declare writableFinished: boolean;
  declare destroyed: boolean;
  /** The head as it goes out. Packages look here to learn whether it has been fixed. */
  declare _header: string | null;
  declare _hasBody: boolean;
  declare [FIELDS]: Map<string, [string, HeaderValue]>;
  declare [FRAMING]: { unsent?: Uint8Array; chunked?: boolean; knownLength?: number };

  setUp(..._args: never[]): void {
    Reflect.apply(Stream, this, []);
    Object.assign(this, {
      socket: null,
      finished: false,
      writable: true,
      writableFinished: false,
      destroyed: false,
    });
    Object.assign(this, { _header: null, _hasBody: true, [FIELDS]: new Map(), [FRAMING]: {} });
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

  setHeader(name: string, value: HeaderValue): this {
    this.requireUnsent('set');
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this[FIELDS].set(name.toLowerCase(), [name, value]);
    return this;
  }

  setHeaders(headers: Iterable<[string, HeaderValue]>): this {
    for (const [name, value] of headers) this.setHeader(name, value);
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
    this.requireUnsent('remove');
    this[FIELDS].delete(name.toLowerCase());
  }

  flushHeaders(): void {
    this.transmit();
  }

  write(chunk: unknown, ...rest: unknown[]): boolean {
    const callback = rest.find((arg) => typeof arg === 'function') as Callback | undefined;
    if (this.finished) {
      const error = codedError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end');
      queueMicrotask(() => (callback?.(error), this.emit('error', error)));
      return false;
    }
    this.transmit(
      bytesOf(
        chunk,
        rest.find((arg) => typeof arg === 'string'),
        'chunk',
      ),
      false,
      callback,
    );
    return true;
  }

  end(...args: unknown[]): this {
    const callback = args.find((arg) => typeof arg === 'function') as Callback | undefined;
    const [chunk, encoding] = args.filter((arg) => arg !== callback);
    if (this.finished) return chunk ? (this.write(chunk), this) : this;
    const bytes = bytesOf(chunk || '', encoding as string, 'chunk');
    if (callback) this.once('finish', callback);
    this[FRAMING].knownLength = bytes.length;
    this.transmit(bytes, true, () => {
      this.writableFinished = true;
      this.emit('finish');
    });
    this.finished = true;
    return this;
  }

  destroy(error?: Error): this {
    this.destroyed = true;
    this.socket?.destroy(error);
    return this;
  }

  setTimeout(milliseconds: number, callback?: Callback): this {
    if (callback) this.on('timeout', callback);
    this.socket?.setTimeout(milliseconds, () => this.emit('timeout'));
    return this;
  }

  /** Writes are never held back, so there is nothing to gather. */
  cork(): void {}

  uncork(): void {}

  /** Fixes the head, if the program has not. Subclasses know its first line. */
  _implicitHeader(): void {}

  protected requireUnsent(verb: string): void {
    if (this.headersSent)
      throw codedError(
        Error,
        'ERR_HTTP_HEADERS_SENT',
        `Cannot ${verb} headers after they are sent to the client`,
      );
  }

  /** `usual` holds the headers to add where the program set none of that name. */
  protected fixHead(line: string, usual: Record<string, string>, expectsBody: boolean): void {
    const framing = this[FRAMING];
    const headers = [...this[FIELDS].values()].flatMap(([name, value]) =>
      [value].flat().map((one): [string, string] => [name, String(one)]),
    );
    headers.push(...Object.entries(usual).filter(([name]) => !this.hasHeader(name)));
    framing.chunked = /chunked/i.test(String(this.getHeader('transfer-encoding')));
    if (
      this._hasBody &&
      !framing.chunked &&
      !this.hasHeader('content-length') &&
      (expectsBody || framing.knownLength !== 0)
    ) {
      framing.chunked = framing.knownLength === undefined;
      headers.push(
        framing.chunked ? ['Transfer-Encoding', 'chunked'] : ['Content-Length', String(framing.knownLength)],
      );
    }
    framing.unsent = serializeHead(line, headers);
    this._header = bytesOf(framing.unsent).toString('latin1');
  }

  private transmit(bytes?: Uint8Array, last = false, sent?: Callback): void {
    if (!this.headersSent) this._implicitHeader();
    const { unsent, chunked } = this[FRAMING];
    const parts = unsent ? [unsent] : [];
    this[FRAMING].unsent = undefined;
    if (bytes?.length && this._hasBody)
      parts.push(
        ...(chunked ? [encode(`${bytes.length.toString(16)}\r\n`), bytes, encode('\r\n')] : [bytes]),
      );
    if (last && chunked && this._hasBody) parts.push(encode('0\r\n\r\n'));
    if (this.socket?.writable) this.socket.write(concat(parts), (error) => error || sent?.());
  }
}
