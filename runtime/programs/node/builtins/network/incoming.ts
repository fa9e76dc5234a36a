import { Readable } from 'readable-stream';
import type { Field, Head } from '../../../../kernel/http-wire.ts';
import type { Callback } from '../../program.ts';
import { callable } from '../callable.ts';
import type { Socket } from './socket.ts';

/** Of these, a repeated header is dropped. Others are joined. */
const SINGLE =
  /^(age|authorization|content-(length|type)|etag|expires|from|host|if-(un)?modified-since|last-modified|location|max-forwards|proxy-authorization|referer|retry-after|server|user-agent)$/;

type Joined = Record<string, string | string[] | undefined>;

function joined(fields: Field[]): Joined {
  const headers: Joined = {};
  for (const [given, value] of fields) {
    const name = given.toLowerCase();
    const before = Object.hasOwn(headers, name) ? headers[name] : undefined;
    if (name === 'set-cookie') headers[name] = [...(before ?? []), value];
    else if (before === undefined) headers[name] = value;
    else if (!SINGLE.test(name)) headers[name] = `${before}${name === 'cookie' ? ';' : ','} ${value}`;
  }
  return headers;
}

function distinct(raw: string[]): Record<string, string[]> {
  const headers: Record<string, string[]> = Object.create(null);
  raw.forEach((name, at) => at % 2 || (headers[name.toLowerCase()] ??= []).push(raw[at + 1] ?? ''));
  return headers;
}

/** After an upgrade a socket is neither paused nor flowing, so that its new owner's first listener starts it. */
export function releaseStream(socket: Socket): void {
  Object.assign(socket, { _httpMessage: null, readableFlowing: null });
}

export class Incoming extends Readable {
  declare socket: Socket;
  declare headers: Joined;
  declare rawHeaders: string[];
  declare rawTrailers: string[];
  declare method: string | null;
  declare url: string;
  declare statusCode: number | null;
  declare statusMessage: string | null;
  declare httpVersion: string;
  declare httpVersionMajor: number;
  declare httpVersionMinor: number;
  declare complete: boolean;
  declare aborted: boolean;

  setUp(socket?: Socket): void {
    Reflect.apply(Readable, this, []);
    Object.assign(this, { socket, connection: socket, client: socket });
    Object.assign(this, { headers: {}, rawHeaders: [], trailers: {}, rawTrailers: [] });
    Object.assign(this, { method: null, url: '', statusCode: null, statusMessage: null });
    Object.assign(this, { complete: false, aborted: false, upgrade: false });
  }

  get headersDistinct(): Record<string, string[]> {
    return distinct(this.rawHeaders);
  }

  get trailersDistinct(): Record<string, string[]> {
    return distinct(this.rawTrailers);
  }

  takeHead({ line, headers }: Head): this {
    const isResponse = line[0].startsWith('HTTP/');
    const httpVersion = line[isResponse ? 0 : 2].slice('HTTP/'.length);
    return Object.assign(
      this,
      { httpVersion, httpVersionMajor: 1, httpVersionMinor: Number(httpVersion.at(-1)) },
      { rawHeaders: headers.flat(), headers: joined(headers) },
      isResponse
        ? { statusCode: Number(line[1]), statusMessage: line[2] }
        : { method: line[0], url: line[1] },
    );
  }

  takeEnd(trailers: Field[]): void {
    Object.assign(this, { complete: true, rawTrailers: trailers.flat(), trailers: joined(trailers) }).push(
      null,
    );
  }

  /** The connection closed before the exchange was over. */
  cutOff(): void {
    this.destroy(Object.assign(new Error('aborted'), { code: 'ECONNRESET' }));
  }

  setTimeout(milliseconds: number, callback?: Callback): this {
    if (callback) this.on('timeout', callback);
    this.socket.setTimeout(milliseconds);
    return this;
  }

  override _read(): void {}

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit('aborted');
      this.socket?.destroy?.(error ?? undefined);
    }
    done(this.listenerCount('error') > 0 ? error : null);
  }
}

export const IncomingMessage = callable(Incoming);
