import { concat } from '../../common/bytes.ts';
import { NO_BYTES } from './bytes.ts';

/** HTTP/1.1 on the wire, for the sandbox's own servers and clients. */

export type Field = [name: string, value: string];

export interface Head {
  /** Method, target and version of a request; or version, status and reason of a response. */
  line: [string, string, string];
  headers: Field[];
}

export interface HttpEvents {
  maxHeadBytes?: number;
  /** The methods that a request may have. */
  methods?: string[];
  /** Given when parsing responses: the method of the request being answered. */
  answering?(): string;
  /** Returns 'upgrade' when what follows is no longer HTTP, and is to be taken from `rest`. */
  onHead(head: Head): 'upgrade' | undefined;
  /** A response of status 1xx, which the real one follows. */
  onInformation?(head: Head): void;
  onBody(bytes: Uint8Array): void;
  onEnd(trailers: Field[]): void;
}

type State = 'head' | 'body' | 'chunk-size' | 'chunk' | 'chunk-end' | 'trailers' | 'upgraded';

const MAX_HEAD_BYTES = 64 * 1024;
const LINE_FEED = 10;

export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
export const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;

export function serializeHead(line: string, headers: [string, string][]): Uint8Array {
  const bad = headers.find(([name, value]) => !HEADER_NAME.test(name) || !HEADER_VALUE.test(value));
  if (bad || !HEADER_VALUE.test(line))
    throw new TypeError(`HTTP cannot carry ${JSON.stringify(bad ?? line)}.`);
  const text = [line, ...headers.map(([name, value]) => `${name}: ${value}`), '', ''].join('\r\n');
  return Uint8Array.from(text, (char) => char.charCodeAt(0));
}

export function headerOf({ headers }: Head, name: string): string | undefined {
  return headers.find(([given]) => given.toLowerCase() === name)?.[1];
}

export function keepsAlive(head: Head): boolean {
  const connection = headerOf(head, 'connection') ?? '';
  return head.line.includes('HTTP/1.0') ? /keep-alive/i.test(connection) : !/\bclose\b/i.test(connection);
}

export class HttpParser {
  /** Bytes received and not yet parsed. */
  rest: Uint8Array = NO_BYTES;
  readonly #events: HttpEvents;
  #state: State = 'head';
  #lines: string[] = [];
  #headBytes = 0;
  /** What is left of the body or chunk. Infinity for a body that ends with the connection. */
  #left = 0;

  constructor(events: HttpEvents) {
    this.#events = events;
  }

  get isMidMessage(): boolean {
    if (this.#state === 'upgraded') return false;
    return this.#state !== 'head' || this.#lines.length + this.rest.length > 0;
  }

  /** Throws on bytes that are not HTTP. */
  push(bytes: Uint8Array): void {
    this.rest = this.rest.length > 0 ? concat([this.rest, bytes]) : bytes;
    while (this.rest.length > 0 && this.#state !== 'upgraded') {
      if (this.#state === 'body' || this.#state === 'chunk') {
        this.#takeBody();
        continue;
      }
      const end = this.rest.indexOf(LINE_FEED);
      if (
        this.#headBytes + (end < 0 ? this.rest.length : end) >
        (this.#events.maxHeadBytes ?? MAX_HEAD_BYTES)
      )
        throw malformed('HEADER_OVERFLOW', 'Header overflow');
      if (end < 0) return this.#checkStart();
      const line = String.fromCharCode(...this.rest.subarray(0, end)).replace(/\r$/, '');
      this.rest = this.rest.subarray(end + 1);
      this.#takeLine(line);
    }
  }

  /** The other side has finished sending. */
  finish(): void {
    if (this.#state === 'body' && this.#left === Infinity) this.#end();
  }

  /** What can never become a request is refused at once, without waiting for the end of its line. */
  #checkStart(): void {
    if (this.#state !== 'head' || this.#lines.length > 0 || this.#events.answering) return;
    if (!/^[A-Z\r]/.test(String.fromCharCode(this.rest[0] ?? 0)))
      throw malformed('INVALID_METHOD', 'Invalid method encountered');
  }

  #takeBody(): void {
    const bytes = this.rest.subarray(0, Math.min(this.#left, this.rest.length));
    this.rest = this.rest.subarray(bytes.length);
    this.#left -= bytes.length;
    this.#events.onBody(bytes);
    if (this.#left > 0) return;
    if (this.#state === 'chunk') this.#state = 'chunk-end';
    else this.#end();
  }

  #takeLine(line: string): void {
    if (this.#state === 'chunk-end') this.#state = 'chunk-size';
    else if (this.#state === 'chunk-size') {
      if (!/^[\da-f]{1,8}(;|\s*$)/i.test(line))
        throw malformed('INVALID_CHUNK_SIZE', 'Invalid character in chunk size');
      this.#left = parseInt(line, 16);
      this.#state = this.#left > 0 ? 'chunk' : 'trailers';
    } else if (line !== '') {
      this.#headBytes += line.length;
      this.#lines.push(line);
    } else if (this.#state === 'trailers') this.#end();
    else if (this.#lines.length > 0) this.#takeHead();
  }

  #takeHead(): void {
    const method = this.#events.answering?.();
    const head = parseHead(this.#lines.splice(0), method ? 'response' : 'request');
    this.#headBytes = 0;
    const status = method ? Number(head.line[1]) : 200;
    if (this.#events.methods?.includes(head.line[0]) === false)
      throw malformed('INVALID_METHOD', 'Invalid method encountered');
    if (status < 200 && status !== 101) return this.#events.onInformation?.(head);
    const length = headerOf(head, 'content-length');
    if (length !== undefined && !/^\d+$/.test(length))
      throw malformed('INVALID_CONTENT_LENGTH', 'Invalid character in Content-Length');
    if (length !== undefined && headerOf(head, 'transfer-encoding'))
      throw malformed('INVALID_CONTENT_LENGTH', "Content-Length can't be present with Transfer-Encoding");
    if (this.#events.onHead(head) === 'upgrade') this.#state = 'upgraded';
    else if (method === 'HEAD' || [101, 204, 304].includes(status)) this.#end();
    else if (/chunked/i.test(headerOf(head, 'transfer-encoding') ?? '')) this.#state = 'chunk-size';
    else {
      this.#left = Number(length ?? (method ? Infinity : 0));
      this.#state = 'body';
      if (this.#left === 0) this.#end();
    }
  }

  #end(): void {
    this.#state = 'head';
    this.#headBytes = 0;
    this.#events.onEnd(this.#lines.splice(0).map(parseField));
  }
}

function parseHead([first = '', ...fields]: string[], kind: 'request' | 'response'): Head {
  const pattern =
    kind === 'request' ? /^([A-Z-]+) (\S+) (HTTP\/1\.[01])$/ : /^(HTTP\/1\.[01]) (\d{3}) ?(.*)$/;
  const line = pattern.exec(first)?.slice(1) as Head['line'] | undefined;
  if (line) return { line, headers: fields.map(parseField) };
  throw kind === 'request'
    ? malformed('INVALID_METHOD', 'Invalid method encountered')
    : malformed('INVALID_CONSTANT', 'Expected HTTP/');
}

function parseField(field: string): Field {
  const name = field.slice(0, Math.max(0, field.indexOf(':')));
  if (!HEADER_NAME.test(name)) throw malformed('INVALID_HEADER_TOKEN', 'Invalid header token');
  return [name, field.slice(name.length + 1).replace(/^[ \t]+|[ \t]+$/g, '')];
}

function malformed(code: string, reason: string): Error {
  return Object.assign(new Error(`Parse Error: ${reason}`), { code: `HPE_${code}`, reason });
}
