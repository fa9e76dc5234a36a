import { Readable } from 'readable-stream';
import { type Head } from '../../../../kernel/http-wire.ts';
import type { Callback } from '../../program.ts';
import type { Socket } from './socket.ts';

/** Of these, a repeated header is dropped. Others are joined. */
const SINGLE =
  /^(age|authorization|content-(length|type)|etag|expires|from|host|if-(un)?modified-since|last-modified|location|referer|retry-after|server|user-agent)$/;

export class Incoming extends Readable {
  declare socket: Socket;
  declare headers: Record<string, string | string[] | undefined>;
  declare rawHeaders: string[];
  declare method: string | null;
  declare url: string;
  declare statusCode: number | null;
  declare httpVersion: string;
  declare complete: boolean;
  declare aborted: boolean;

  setUp(socket: Socket): void {
    Reflect.apply(Readable, this, []);
    Object.assign(this, {
      socket,
      connection: socket,
      headers: {},
      rawHeaders: [],
      trailers: {},
      rawTrailers: [],
    });
    Object.assign(this, {
      method: null,
      url: '',
      statusCode: null,
      statusMessage: null,
      complete: false,
      aborted: false,
    });
  }

  takeHead({ line, headers }: Head): this {
    const isResponse = line[0].startsWith('HTTP/');
    const httpVersion = line[isResponse ? 0 : 2].slice('HTTP/'.length);
    Object.assign(this, {
      httpVersion,
      httpVersionMajor: 1,
      httpVersionMinor: Number(httpVersion.at(-1)),
      rawHeaders: headers.flat(),
    });
    Object.assign(
      this,
      isResponse
        ? { statusCode: Number(line[1]), statusMessage: line[2] }
        : { method: line[0], url: line[1] },
    );
    for (const [given, value] of headers) {
      const name = given.toLowerCase();
      const before = Object.hasOwn(this.headers, name) ? this.headers[name] : undefined;
      if (name === 'set-cookie') this.headers[name] = [...(before ?? []), value];
      else if (before === undefined) this.headers[name] = value;
      else if (!SINGLE.test(name)) this.headers[name] = `${before}${name === 'cookie' ? ';' : ','} ${value}`;
    }
    return this;
  }

  /** The connection closed before the message was whole. */
  cutOff(): void {
    this.aborted = true;
    this.emit('aborted');
    this.destroy(
      this.listenerCount('error') > 0
        ? Object.assign(new Error('aborted'), { code: 'ECONNRESET' })
        : undefined,
    );
  }

  setTimeout(milliseconds: number, callback?: Callback): this {
    this.socket.setTimeout(milliseconds, callback);
    return this;
  }

  override _read(): void {}

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    if (!this.complete) this.socket?.destroy?.();
    done(error);
  }
}
