import { headerOf, HttpParser, keepsAlive, type Head } from '../../../../kernel/http-wire.ts';
import { codedError } from '../../errors.ts';
import type { Callback } from '../../program.ts';
import { asBuffer } from '../buffer.ts';
import type { EventEmitter } from '../events.ts';
import { backgroundTimer, host } from './host.ts';
import type { Response, ServerResponse } from './http-response.ts';
import { releaseStream, type Incoming, type IncomingMessage } from './incoming.ts';
import type { Socket } from './socket.ts';
import { METHODS, STATUS_CODES } from './status-codes.ts';

export interface ServerSettings {
  IncomingMessage: typeof IncomingMessage;
  ServerResponse: typeof ServerResponse;
  timeout: number;
  keepAliveTimeout: number;
  requestTimeout: number;
  connectionsCheckingInterval: number;
  maxHeaderSize: number;
  maxRequestsPerSocket: number;
  requireHostHeader: boolean;
  shouldUpgradeCallback?(request: Incoming): boolean;
}

const STATUS_OF_FAULT: Record<string, number> = { HPE_HEADER_OVERFLOW: 431, ERR_HTTP_REQUEST_TIMEOUT: 408 };
/** A client that takes the server at its word must not lose the race against it. */
const KEEP_ALIVE_GRACE_MS = 1000;

/** The requests of one client, answered in the order in which they came. */
export class HttpConnection {
  readonly #server: EventEmitter & ServerSettings;
  readonly #socket: Socket;
  readonly #parser: HttpParser;
  readonly #onGone: () => void;
  /** The first has the socket. */
  readonly #responses: Response[] = [];
  #request?: Incoming;
  #count = 0;
  #cancelDeadline?: () => void;

  readonly #listeners: Record<string, (arg: never) => unknown> = {
    data: (bytes: Uint8Array) => this.#parse(bytes),
    drain: () => this.#responses[0]?.emit('drain'),
    error: (error: Error) => this.#fail(error),
    end: () => this.#socket.end(),
    timeout: () => {
      const concerned = [
        this.#request?.complete ? undefined : this.#request,
        this.#responses[0],
        this.#server,
      ];
      if (!concerned.map((each) => each?.emit('timeout', this.#socket)).includes(true))
        this.#socket.destroy();
    },
    close: () => {
      this.#detach();
      for (const response of this.#responses.splice(0)) {
        response.req.cutOff();
        response.emitClose();
      }
      if (this.#request && !this.#request.complete) this.#request.cutOff();
    },
  };

  /** `onGone` is called when the connection closes, or stops being HTTP. */
  constructor(server: EventEmitter & ServerSettings, socket: Socket, onGone: () => void) {
    const { loop } = host;
    this.#server = server;
    this.#socket = socket;
    this.#onGone = onGone;
    // What a handler throws is the program's error, not the parser's.
    this.#parser = new HttpParser({
      maxHeadBytes: server.maxHeaderSize,
      methods: METHODS,
      onHead: (head) => this.#begin(head),
      onBody: (bytes) => loop.attempt(() => this.#request?.push(asBuffer(bytes))),
      onEnd: (trailers) => {
        this.#cancelDeadline = void this.#cancelDeadline?.();
        loop.attempt(() => this.#request?.takeEnd(trailers));
      },
    });
    for (const [event, listener] of Object.entries(this.#listeners)) socket.on(event, listener as Callback);
    if (server.timeout) socket.setTimeout?.(server.timeout);
  }

  get isIdle(): boolean {
    return this.#responses.every((response) => response.finished) && !this.#parser.isMidMessage;
  }

  close(): void {
    this.#socket.destroy();
  }

  #detach(): void {
    for (const [event, listener] of Object.entries(this.#listeners))
      this.#socket.off(event, listener as Callback);
    this.#cancelDeadline?.();
    this.#onGone();
  }

  #parse(bytes: Uint8Array): void {
    try {
      this.#parser.push(bytes);
      if (this.#parser.isMidMessage) this.#startDeadline();
    } catch (error) {
      this.#socket.off('data', this.#listeners.data as Callback);
      this.#fail(Object.assign(error as Error, { rawPacket: asBuffer(bytes) }));
    }
  }

  /** Node looks for late requests only now and then, so it never finds one sooner than that. */
  #startDeadline(): void {
    const { requestTimeout, connectionsCheckingInterval } = this.#server;
    const late = (): void => this.#fail(codedError(Error, 'ERR_HTTP_REQUEST_TIMEOUT', 'Request timeout'));
    if (requestTimeout)
      this.#cancelDeadline ??= backgroundTimer(Math.max(requestTimeout, connectionsCheckingInterval), late);
  }

  #fail(error: Error & { code?: string }): void {
    const socket = this.#socket.off('error', this.#listeners.error as Callback).on('error', () => {});
    if (this.#server.emit('clientError', error, socket)) return;
    const status = STATUS_OF_FAULT[error.code ?? ''] ?? 400;
    if (socket.writable && !this.#responses[0]?.headersSent)
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    socket.destroy(error);
  }

  #begin(head: Head): 'upgrade' | undefined {
    const [server, socket] = [this.#server, this.#socket];
    const request = (this.#request = new server.IncomingMessage(socket).takeHead(head));
    if (socket.timeout !== undefined) socket.setTimeout(server.timeout);
    const asksUpgrade = headerOf(head, 'upgrade') && /\bupgrade\b/i.test(String(request.headers.connection));
    const mayUpgrade = (): boolean =>
      server.shouldUpgradeCallback?.(request) ?? server.listenerCount('upgrade') > 0;
    const event = request.method === 'CONNECT' ? 'connect' : asksUpgrade && mayUpgrade() && 'upgrade';
    if (!event) return void host.loop.attempt(() => this.#respond(request, keepsAlive(head)));
    this.#detach();
    socket.pause();
    Object.assign(request, { upgrade: true }).takeEnd([]);
    host.loop.nextTick(() => {
      releaseStream(socket);
      if (!server.emit(event, request, socket, asBuffer(this.#parser.rest))) socket.destroy();
    });
    return 'upgrade';
  }

  #respond(request: Incoming, mayKeepAlive: boolean): void {
    const server = this.#server;
    const response = new server.ServerResponse(request);
    const limit = server.maxRequestsPerSocket || Infinity;
    response.shouldKeepAlive = mayKeepAlive;
    response.maxRequestsOnConnectionReached = ++this.#count >= limit;
    response._keepAliveTimeout = server.keepAliveTimeout;
    response._maxRequestsPerSocket = server.maxRequestsPerSocket;
    response.once('finish', () => this.#finished(response));
    if (this.#responses.push(response) === 1) response.assignSocket(this.#socket);

    const { expect, host: hostHeader } =
      request.httpVersion === '1.1' ? request.headers : { expect: undefined, host: '' };
    if (hostHeader === undefined && server.requireHostHeader)
      response.writeHead(400, { Connection: 'close' }).end();
    else if (this.#count > limit) {
      server.emit('dropRequest', request, this.#socket);
      response.writeHead(503).end();
    } else if (expect === undefined) server.emit('request', request, response);
    else if (!/\b100-continue\b/i.test(String(expect))) {
      if (!server.emit('checkExpectation', request, response)) response.writeHead(417).end();
    } else if (!server.emit('checkContinue', request, response)) {
      response.writeContinue();
      server.emit('request', request, response);
    }
  }

  #finished(response: Response): void {
    const socket = this.#socket;
    if (this.#responses[0] !== response) return;
    this.#responses.shift();
    if (!response.req.readableDidRead) response.req.resume();
    response.detachSocket(socket);
    host.loop.nextTick(() => response.emitClose());
    const { keepAliveTimeout } = this.#server;
    if (!response.shouldKeepAlive) socket.end(() => socket.destroy());
    else if (this.#responses[0]) this.#responses[0].assignSocket(socket);
    else if (keepAliveTimeout) socket.setTimeout?.(keepAliveTimeout + KEEP_ALIVE_GRACE_MS);
  }
}
