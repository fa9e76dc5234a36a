import { headerOf, HttpParser } from '../../../../kernel/http-wire.ts';
import { codedError } from '../../errors.ts';
import type { Callback, Program } from '../../program.ts';
import { asBuffer } from '../buffer.ts';
import { callable } from './callable.ts';
import { Incoming } from './incoming.ts';
import { Outgoing, type HeaderValue } from './outgoing.ts';
import { Server } from './server.ts';
import type { Socket } from './socket.ts';
import { STATUS_CODES } from './status-codes.ts';

class Response extends Outgoing {
  declare req: Incoming;
  declare statusCode: number;
  declare statusMessage?: string;
  declare sendDate: boolean;
  declare shouldKeepAlive: boolean;

  override setUp(req: Incoming): void {
    super.setUp();
    const shouldKeepAlive = req.httpVersion !== '1.0' && !/close/i.test(String(req.headers?.connection));
    Object.assign(this, {
      req,
      statusCode: 200,
      sendDate: true,
      shouldKeepAlive,
      _hasBody: req.method !== 'HEAD',
    });
  }

  assignSocket(socket: Socket): void {
    this.socket = socket;
    this.emit('socket', socket);
  }

  writeHead(status: number, ...rest: unknown[]): this {
    this.requireUnsent('write');
    const code = Math.trunc(status);
    if (!(code >= 100 && code <= 999))
      throw codedError(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${status}`);
    const given = rest.find((arg) => typeof arg === 'object') ?? {};
    if (Array.isArray(given)) {
      const flat = Array.isArray(given[0]) ? given.flat() : given;
      for (let at = 0; at < flat.length; at += 2) this.removeHeader(flat[at]);
      for (let at = 0; at < flat.length; at += 2) this.appendHeader(flat[at], flat[at + 1]);
    } else this.setHeaders(Object.entries(given as Record<string, HeaderValue>));

    this.statusCode = code;
    this.statusMessage =
      typeof rest[0] === 'string' ? rest[0] : this.statusMessage || (STATUS_CODES[code] ?? 'unknown');
    if (code < 200 || code === 204 || code === 304) this._hasBody = false;
    if (/close/i.test(String(this.getHeader('connection')))) this.shouldKeepAlive = false;
    const connection: Record<string, string> = this.shouldKeepAlive
      ? { Connection: 'keep-alive', 'Keep-Alive': 'timeout=5' }
      : { Connection: 'close' };
    this.fixHead(
      `HTTP/1.1 ${code} ${this.statusMessage}`,
      { ...(this.sendDate && { Date: new Date().toUTCString() }), ...connection },
      true,
    );
    return this;
  }

  writeContinue(): void {
    this.socket?.write('HTTP/1.1 100 Continue\r\n\r\n');
  }

  override _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }
}

export const IncomingMessage = callable(Incoming);
export const ServerResponse = callable(Response);

export class HttpServer extends Server {
  timeout = 0;
  keepAliveTimeout = 5000;
  headersTimeout = 60_000;
  requestTimeout = 300_000;
  readonly #program: Program;
  readonly #busy = new Set<Socket>();

  constructor(program: Program, ...args: unknown[]) {
    super(program, { allowHalfOpen: true });
    this.#program = program;
    const listener = args.find((arg) => typeof arg === 'function') as Callback | undefined;
    if (listener) this.on('request', listener);
    this.on('connection', (socket) => this.#serve(socket));
  }

  setTimeout(milliseconds: number, callback?: Callback): this {
    this.timeout = milliseconds;
    return callback ? this.on('timeout', callback) : this;
  }

  override close(callback?: Callback): this {
    this.closeIdleConnections();
    return super.close(callback);
  }

  closeIdleConnections(): void {
    for (const socket of this.sockets) if (!this.#busy.has(socket)) socket.destroy();
  }

  closeAllConnections(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  #serve(socket: Socket): void {
    const { loop } = this.#program;
    let request: Incoming | undefined;
    const parser = new HttpParser({
      onHead: (head) => {
        const started = (request = new IncomingMessage(socket).takeHead(head));
        this.#busy.add(socket);
        if (headerOf(head, 'upgrade') && this.listenerCount('upgrade') > 0) {
          socket.off('data', onData).off('end', onEnd).pause();
          loop.nextTick(
            () => (this.emit('upgrade', started, socket, asBuffer(parser.rest)), socket.resume()),
          );
          return 'upgrade';
        }
        // What a handler throws is the program's error, not the parser's.
        loop.attempt(() => this.#respond(started, socket));
        return undefined;
      },
      onBody: (bytes) => request?.push(asBuffer(bytes)),
      onEnd: () => request && Object.assign(request, { complete: true }).push(null),
    });
    const onData = (bytes: Uint8Array): void => {
      try {
        parser.push(bytes);
      } catch (error) {
        if (!this.emit('clientError', error, socket))
          socket.end('HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n');
      }
    };
    const onEnd = (): unknown => this.#busy.has(socket) || socket.end();
    socket.on('data', onData).on('end', onEnd);
    socket.on('error', (error) => this.emit('clientError', error, socket));
    socket.on('close', () => {
      this.#busy.delete(socket);
      if (request && !request.complete) request.cutOff();
    });
    if (this.timeout) socket.setTimeout(this.timeout, () => this.emit('timeout', socket) || socket.destroy());
  }

  #respond(request: Incoming, socket: Socket): void {
    const response = new ServerResponse(request);
    const close = (): unknown => Object.assign(response, { destroyed: true }).emit('close');
    response.assignSocket(socket);
    socket.once('close', close);
    response.once('finish', () => {
      this.#busy.delete(socket);
      socket.off('close', close);
      request.resume();
      if (!response.shouldKeepAlive || !this.listening || socket.readableEnded) socket.destroySoon();
      this.#program.loop.nextTick(close);
    });
    if (/100-continue/i.test(String(request.headers.expect))) response.writeContinue();
    this.emit('request', request, response);
  }
}
