import { HttpParser } from '../../../../kernel/http-wire.ts';
import { abortError, codedError, unavailable } from '../../errors.ts';
import type { Callback, Program } from '../../program.ts';
import { asBuffer, Buffer } from '../buffer.ts';
import { EventEmitter } from '../events.ts';
import { isLocal } from './address.ts';
import { callable } from './callable.ts';
import { IncomingMessage } from './http-server.ts';
import type { Incoming } from './incoming.ts';
import { Outgoing, type HeaderValue } from './outgoing.ts';
import { Socket } from './socket.ts';

interface Options {
  protocol?: string;
  host?: string;
  hostname?: string;
  port?: number | string;
  path?: string;
  method?: string;
  auth?: string;
  headers?: Record<string, HeaderValue>;
  signal?: AbortSignal;
  timeout?: number;
}

/** Each request has a connection of its own, which costs nothing here, so an agent has nothing to pool. */
class Pool extends EventEmitter {
  setUp(options?: object): void {
    Reflect.apply(EventEmitter, this, []);
    Object.assign(this, {
      options: { ...options },
      sockets: {},
      freeSockets: {},
      requests: {},
      maxSockets: Infinity,
    });
  }

  destroy(): void {}
}

export const Agent = callable(Pool);

function optionsOf(args: unknown[]): Options {
  const [first, second] = args.filter((arg) => typeof arg !== 'function');
  if (typeof first !== 'string' && !(first instanceof URL)) return first ?? {};
  const { protocol, hostname, port, pathname, search, username, password } = new URL(first);
  const auth = username ? decodeURIComponent(`${username}:${password}`) : undefined;
  return { protocol, hostname, port, path: pathname + search, auth, ...Object(second) };
}

class Request extends Outgoing {
  declare method: string;
  declare path: string;
  declare res: Incoming | null;
  declare aborted: boolean;

  override setUp(program: Program, protocol: string, args: unknown[]): void {
    super.setUp();
    const options = optionsOf(args);
    const host = options.hostname || options.host || 'localhost';
    const port = Number(options.port || (protocol === 'https:' ? 443 : 80));
    const path = options.path || '/';
    if (options.protocol && options.protocol !== protocol) {
      throw codedError(
        TypeError,
        'ERR_INVALID_PROTOCOL',
        `Protocol "${options.protocol}" not supported. Expected "${protocol}"`,
      );
    }
    if (/[^\x21-\xff]/.test(path))
      throw codedError(TypeError, 'ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters');
    if (protocol === 'https:' && isLocal(host)) throw unavailable('TLS');
    Object.assign(this, {
      method: (options.method ?? 'GET').toUpperCase(),
      path,
      host,
      protocol,
      res: null,
      aborted: false,
    });
    this.setHeaders(Object.entries(options.headers ?? {}));
    if (!this.hasHeader('host')) this.setHeader('Host', port === 80 ? host : `${host}:${port}`);
    if (options.auth && !this.hasHeader('authorization'))
      this.setHeader('Authorization', `Basic ${Buffer.from(options.auth).toString('base64')}`);

    const socket = (this.socket = new Socket(program).connect(port, host));
    const callback = args.find((arg) => typeof arg === 'function') as Callback | undefined;
    if (callback) this.once('response', callback);
    if (options.timeout) this.setTimeout(options.timeout);
    const { signal } = options;
    if (signal?.aborted) this.destroy(abortError(signal));
    signal?.addEventListener('abort', () => this.destroy(abortError(signal)));
    program.loop.nextTick(() => this.emit('socket', socket));
    this.readResponse(program, socket);
  }

  abort(): void {
    this.aborted = true;
    this.emit('abort');
    this.destroy();
  }

  setNoDelay(): void {}

  setSocketKeepAlive(): void {}

  override _implicitHeader(): void {
    this.fixHead(
      `${this.method} ${this.path} HTTP/1.1`,
      { Connection: 'keep-alive' },
      /^(POST|PUT|PATCH)$/.test(this.method),
    );
  }

  private readResponse({ loop }: Program, socket: Socket): void {
    let failure: Error | undefined;
    const parser = new HttpParser({
      answering: () => this.method,
      onHead: (head) => {
        const response = (this.res = Object.assign(new IncomingMessage(socket).takeHead(head), {
          req: this,
        }));
        if (response.statusCode === 101) {
          socket.off('data', onData).off('close', onClose).pause();
          loop.nextTick(() =>
            this.emit('upgrade', response, socket, asBuffer(parser.rest))
              ? socket.resume()
              : socket.destroy(),
          );
          return 'upgrade';
        }
        loop.attempt(() => this.emit('response', response) || response.resume());
        return undefined;
      },
      onBody: (bytes) => this.res?.push(asBuffer(bytes)),
      onEnd: () => {
        if (this.res) Object.assign(this.res, { complete: true }).push(null);
        socket.destroy();
      },
    });
    const onData = (bytes: Uint8Array): void => {
      try {
        parser.push(bytes);
      } catch (error) {
        socket.destroy(error as Error);
      }
    };
    const onClose = (): void => {
      if (!this.res) failure ??= Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' });
      if (failure) this.emit('error', failure);
      if (this.res && !this.res.complete) this.res.cutOff();
      loop.defer(() => this.emit('close'));
    };
    socket
      .on('data', onData)
      .on('end', () => parser.finish())
      .on('error', (error) => (failure = error))
      .on('close', onClose);
  }
}

export const ClientRequest = callable(Request);
