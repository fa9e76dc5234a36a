import { HttpParser, keepsAlive, type Head } from '../../../../kernel/http-wire.ts';
import { abortError, codedError } from '../../errors.ts';
import type { Callback } from '../../program.ts';
import { asBuffer, Buffer } from '../buffer.ts';
import { Agent, SecureAgent, type AgentOptions, type Pool } from './agent.ts';
import { callable } from '../callable.ts';
import { currentContext, host } from './host.ts';
import { IncomingMessage, releaseStream, type Incoming } from './incoming.ts';
import { validateHeaderName, type GivenHeaders } from './headers.ts';
import { Outgoing } from './outgoing.ts';
import type { Socket } from './socket.ts';

interface Options extends AgentOptions {
  protocol?: string;
  hostname?: string;
  defaultPort?: number;
  path?: string;
  method?: string;
  auth?: string;
  headers?: GivenHeaders;
  setHost?: boolean;
  maxHeaderSize?: number;
  signal?: AbortSignal;
  agent?: Pool | false;
  _defaultAgent?: Pool;
  createConnection?(options: object, created: (error?: Error, socket?: Socket) => void): Socket | undefined;
}

const hungUp = (): Error => Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' });

export function optionsOf(args: unknown[]): Options {
  const [first, second] = args.filter((arg) => typeof arg !== 'function');
  const isUrl =
    typeof first === 'string' ||
    (Reflect.has(Object(first), 'searchParams') && !Reflect.has(Object(first), 'path'));
  if (!isUrl) return { ...Object(first) };
  if (!URL.canParse(String(first))) throw codedError(TypeError, 'ERR_INVALID_URL', 'Invalid URL');
  const { protocol, hostname, port, pathname, search, username, password } = new URL(String(first));
  const auth = username || password ? decodeURIComponent(`${username}:${password}`) : undefined;
  return {
    protocol,
    hostname: hostname.replace(/^\[|\]$/g, ''),
    port,
    path: pathname + search,
    auth,
    ...Object(second),
  };
}

class Request extends Outgoing {
  declare method: string;
  declare path: string;
  declare agent?: Pool;
  declare res: Incoming | null;
  declare aborted: boolean;
  declare reusedSocket: boolean;
  declare timeout?: number;
  declare maxHeaderSize?: number;
  /** Why it was destroyed before it had a socket to say so through. */
  declare private failure?: Error;
  declare private inContext: (callback: () => void) => void;

  override setUp(...args: unknown[]): void {
    super.setUp();
    const options = optionsOf(args);
    const usual = options._defaultAgent ?? host.builtin<{ globalAgent: Pool }>('http').globalAgent;
    const own = (): Pool => new (usual.protocol === 'https:' ? SecureAgent : Agent)();
    const agent =
      options.agent === false ? own() : (options.agent ?? (options.createConnection ? undefined : usual));
    const protocol = options.protocol || usual.protocol;
    const expected = agent?.protocol || usual.protocol;
    const defaultPort = Number(options.defaultPort || agent?.defaultPort || 80);
    const name = options.hostname || options.host || 'localhost';
    const port = Number(options.port || defaultPort);
    const path = options.path || '/';
    const method = (options.method || 'GET').toUpperCase();
    if (protocol !== expected)
      throw codedError(
        TypeError,
        'ERR_INVALID_PROTOCOL',
        `Protocol "${protocol}" not supported. Expected "${expected}"`,
      );
    if (/[^\x21-\xff]/.test(path))
      throw codedError(TypeError, 'ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters');
    validateHeaderName(method, 'Method');
    const { timeout, maxHeaderSize, signal } = options;
    Object.assign(this, { method, path, host: name, protocol, agent, timeout, maxHeaderSize });
    Object.assign(this, { res: null, aborted: false, reusedSocket: false, inContext: currentContext() });
    this.shouldKeepAlive = Boolean(agent?.keepAlive || Number.isFinite(agent?.maxSockets));

    this._addHeaders(options.headers ?? {});
    const shownHost = /:.*:/.test(name) && name[0] !== '[' ? `[${name}]` : name;
    if (!this.hasHeader('host') && options.setHost !== false)
      this.setHeader('Host', port === defaultPort ? shownHost : `${shownHost}:${port}`);
    if (options.auth && !this.hasHeader('authorization'))
      this.setHeader('Authorization', `Basic ${Buffer.from(options.auth).toString('base64')}`);
    if (this.hasHeader('expect')) this.flushHeaders();

    const callback = args.find((arg) => typeof arg === 'function') as Callback | undefined;
    if (callback) this.once('response', callback);
    const abort = (): unknown => this.destroy(abortError(signal));
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    if (signal) this.once('close', () => signal.removeEventListener('abort', abort));

    const target = { ...options, host: name, port, signal: undefined };
    if (agent) return agent.addRequest(this, target);
    let socket: Socket | undefined = undefined;
    socket = options.createConnection?.(
      { ...target, path: options.socketPath },
      (error, late) => socket || this.onSocket(late, error),
    );
    if (socket) this.onSocket(socket);
  }

  onSocket(socket?: Socket, error?: Error): void {
    host.loop.nextTick(() =>
      this.inContext(() => {
        if (socket && !error && !this.destroyed) return this._useSocket(socket);
        socket?.on('error', () => {}).destroy();
        const failure = error ?? this.failure ?? (this.aborted ? undefined : hungUp());
        this.destroyed = true;
        if (failure) this.emit('error', failure);
        this.emit('close');
      }),
    );
  }

  abort(): void {
    if (!this.aborted) host.loop.nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  }

  override destroy(error?: Error): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.failure = error;
    this.res?.resume();
    this.socket?.destroy(error);
    return this;
  }

  override setTimeout(milliseconds: number, callback?: Callback): this {
    if (callback) this.once('timeout', callback);
    this.timeout = milliseconds;
    if (!this.destroyed) this.socket?.setTimeout(milliseconds);
    return this;
  }

  setNoDelay(): void {}

  setSocketKeepAlive(): void {}

  override _implicitHeader(): void {
    const expectsBody = !/^(GET|HEAD|DELETE|OPTIONS|TRACE|CONNECT)$/.test(this.method);
    this._fixHead(`${this.method} ${this.path} HTTP/1.1`, {}, expectsBody);
  }

  private _useSocket(socket: Socket): void {
    const { loop } = host;
    const inProgram = (action: () => unknown): void => loop.attempt(() => this.inContext(action));
    let failed = false;
    const parser = new HttpParser({
      maxHeadBytes: this.maxHeaderSize ?? 16_384,
      answering: () => this.method,
      onInformation: (head) => inProgram(() => this._inform(head)),
      onHead: (head) => {
        const response = (this.res = Object.assign(new IncomingMessage(socket).takeHead(head), {
          req: this,
        }));
        if (!keepsAlive(head)) this.shouldKeepAlive = false;
        const event = this.method === 'CONNECT' ? 'connect' : response.statusCode === 101 && 'upgrade';
        if (!event) {
          response.once('end', () => (this.writableFinished ? release() : this.once('finish', release)));
          return void inProgram(() => this.emit('response', response) || response.resume());
        }
        detach();
        socket.emit('agentRemove');
        socket.pause();
        loop.nextTick(() => {
          this.inContext(() => this._handOver(event, response, socket, asBuffer(parser.rest)));
        });
        return 'upgrade';
      },
      onBody: (bytes) => inProgram(() => this.res?.push(asBuffer(bytes))),
      onEnd: (trailers) => inProgram(() => this.res?.takeEnd(trailers)),
    });
    const listeners: Record<string, (arg: never) => unknown> = {
      data(bytes: Uint8Array) {
        try {
          parser.push(bytes);
        } catch (error) {
          socket.destroy(error as Error);
        }
      },
      drain: () => this.emit('drain'),
      timeout: () => this.inContext(() => (this.emit('timeout'), this.res?.emit('timeout'))),
      end: () => (parser.finish(), socket.destroy()),
      error: (error: Error) => ((failed = true), this.inContext(() => this.emit('error', error))),
      close: () =>
        this.inContext(() => {
          detach();
          this.destroyed = true;
          if (!this.res && !failed) this.emit('error', hungUp());
          if (this.res && !this.res.complete) this.res.cutOff();
          this.emit('close');
        }),
    };
    const detach = (): void => {
      for (const [event, listener] of Object.entries(listeners)) socket.off(event, listener as Callback);
    };
    const release = (): void => {
      if (socket.destroyed) return;
      if (!this.shouldKeepAlive || !this.agent) return void socket.end(() => socket.destroy());
      detach();
      this.destroyed = true;
      if (this.timeout) socket.setTimeout(0);
      socket._httpMessage = null;
      loop.nextTick(() => (this.emit('close'), socket.emit('free')));
    };
    for (const [event, listener] of Object.entries(listeners)) socket.on(event, listener as Callback);
    if (this.timeout !== undefined) socket.setTimeout(this.timeout);
    this.assignSocket(socket);
  }

  private _inform(head: Head): void {
    const message = new IncomingMessage().takeHead(head);
    const {
      statusCode,
      statusMessage,
      httpVersion,
      httpVersionMajor,
      httpVersionMinor,
      headers,
      rawHeaders,
    } = message;
    if (statusCode === 100) this.emit('continue');
    this.emit('information', {
      statusCode,
      statusMessage,
      httpVersion,
      httpVersionMajor,
      httpVersionMinor,
      headers,
      rawHeaders,
    });
  }

  private _handOver(event: string, response: Incoming, socket: Socket, rest: Buffer): void {
    Object.assign(response, { complete: true, upgrade: true });
    this.destroyed = true;
    releaseStream(socket);
    if (!this.emit(event, response, socket, rest)) socket.destroy();
    this.emit('close');
  }
}

export const ClientRequest = callable(Request);
