import { Duplex } from 'readable-stream';
import type { Connection } from '../../../kernel.ts';
import type { Packet } from '../../../protocol.ts';
import { ERRORS, type ErrorCode } from '../../../system-error.ts';
import { codedError, lacking, named, unavailable } from '../../errors.ts';
import type { Handle } from '../../process/event-loop.ts';
import type { Callback, Program } from '../../program.ts';
import { asBuffer } from '../buffer.ts';
import { EventEmitter } from '../events.ts';

interface Address {
  port?: number | string;
  host?: string;
  path?: string;
  signal?: AbortSignal;
}

export const isLocal = (host: string): boolean =>
  /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1?\]?)$/i.test(host);

export function noNetwork(hostname: string): Error {
  const message = `getaddrinfo ENOTFOUND ${hostname} (the embedded runtime has no network, only its own localhost)`;
  return Object.assign(new Error(message), {
    errno: -3008,
    code: 'ENOTFOUND',
    syscall: 'getaddrinfo',
    hostname,
  });
}

/** Takes `(port, host?, callback?)` or `(options, callback?)` apart. */
function addressOf(args: unknown[]): {
  port: number;
  host?: string;
  signal?: AbortSignal;
  callback?: Callback;
} {
  const [first, second] = args.filter((arg) => typeof arg !== 'function');
  const given = (
    typeof first === 'object' && first
      ? first
      : { port: first, host: typeof second === 'string' ? second : undefined }
  ) as Address;
  const port = Number(given.port ?? 0);
  if (Number.isNaN(port) || (given.path && given.port === undefined)) throw unavailable('A Unix socket');
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw codedError(
      RangeError,
      'ERR_SOCKET_BAD_PORT',
      `options.port should be >= 0 and < 65536. Received ${given.port}.`,
    );
  }
  return { ...given, port, callback: args.find((arg) => typeof arg === 'function') as Callback | undefined };
}

function socketError(
  cause: Error & { code?: ErrorCode },
  syscall: string,
  address: string,
  port: number,
): Error {
  const { code } = cause;
  if (!code || !(code in ERRORS)) return cause;
  const message =
    syscall === 'listen'
      ? `listen ${code}: ${ERRORS[code][1]} ${address}:${port}`
      : `${syscall} ${code} ${address}:${port}`;
  return Object.assign(new Error(message), { errno: -ERRORS[code][0], code, syscall, address, port });
}

const ephemeralPort = (): number => 32_768 + Math.floor(Math.random() * 28_000);

/** Gives a socket its connection, once it has one. */
const ATTACH = Symbol('attach');

export class Socket extends Duplex {
  connecting = false;
  bytesRead = 0;
  bytesWritten = 0;
  remoteAddress = '127.0.0.1';
  remoteFamily = 'IPv4';
  remotePort?: number;
  localAddress = '127.0.0.1';
  localPort?: number;
  timeout?: number;
  readonly #program: Program;
  #connection?: Connection;
  #handle?: Handle;
  #idleTimer?: ReturnType<typeof setTimeout>;
  #heardEnd = false;

  constructor(program: Program, options?: { allowHalfOpen?: boolean }) {
    super({ allowHalfOpen: options?.allowHalfOpen ?? false });
    this.#program = program;
  }

  connect(...args: unknown[]): this {
    const { loop, kernel } = this.#program;
    const { port, host = 'localhost', callback } = addressOf(args);
    if (callback) this.once('connect', callback);
    Object.assign(this, { connecting: true, remotePort: port, localPort: ephemeralPort() });
    this.#handle = loop.handle();
    const connected = isLocal(host)
      ? kernel.network.connect(port, (packet) => this.#receive(packet))
      : Promise.reject(noNetwork(host));
    connected.then(
      (connection) =>
        loop.run(() => {
          if (this.destroyed) return connection.send('close');
          this.connecting = false;
          this[ATTACH](connection);
          this.emit('connect');
          this.emit('ready');
        }),
      (error: Error) => loop.defer(() => this.destroy(socketError(error, 'connect', '127.0.0.1', port))),
    );
    return this;
  }

  [ATTACH](connection: Connection): void {
    this.#connection = connection;
    this.#handle ??= this.#program.loop.handle();
    connection.onPacket = (packet) => this.#receive(packet);
    this.read(0);
  }

  get pending(): boolean {
    return !this.#connection;
  }

  get readyState(): string {
    if (this.connecting) return 'opening';
    return this.readable ? (this.writable ? 'open' : 'readOnly') : this.writable ? 'writeOnly' : 'closed';
  }

  address(): object {
    return { address: this.localAddress, family: 'IPv4', port: this.localPort };
  }

  setTimeout(milliseconds: number, callback?: Callback): this {
    this.timeout = milliseconds;
    if (callback) this.once('timeout', callback);
    this.#noteActivity();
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
    this.#handle?.ref();
    return this;
  }

  unref(): this {
    this.#handle?.unref();
    return this;
  }

  destroySoon(): void {
    this.end(() => this.destroy());
  }

  override _read(): void {}

  override _write(bytes: Uint8Array, _encoding: string, done: () => void): void {
    this.bytesWritten += bytes.length;
    this.#send(new Uint8Array(bytes), done);
  }

  override _final(done: () => void): void {
    this.#send('end', done);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.connecting = false;
    this.#connection?.send('close');
    this.#handle?.close();
    clearTimeout(this.#idleTimer);
    done(error);
  }

  #send(packet: Packet, done: () => void): void {
    if (!this.#connection) return void this.once('connect', () => this.#send(packet, done));
    this.#connection.send(packet);
    this.#noteActivity();
    done();
  }

  #receive(packet: Packet): void {
    this.#program.loop.defer(() => {
      if (this.destroyed) return;
      this.#noteActivity();
      if (typeof packet !== 'string') {
        this.bytesRead += packet.length;
        return void this.push(asBuffer(packet));
      }
      if (!this.#heardEnd) this.push(null);
      this.#heardEnd = true;
      this.read(0);
      if (packet !== 'close') return;
      this.#handle?.close();
      if (this.readableEnded) this.destroy();
      else this.once('end', () => this.destroy());
    });
  }

  #noteActivity(): void {
    clearTimeout(this.#idleTimer);
    if (this.timeout)
      this.#idleTimer = setTimeout(() => this.#program.loop.defer(() => this.emit('timeout')), this.timeout);
  }
}

export class Server extends EventEmitter {
  protected readonly sockets = new Set<Socket>();
  readonly #program: Program;
  readonly #options?: { allowHalfOpen?: boolean };
  #address: { address: string; family: string; port: number } | null = null;
  #handle?: Handle;
  #refed = true;
  #closing = false;

  constructor(program: Program, ...args: unknown[]) {
    super();
    this.#program = program;
    this.#options = args.find((arg) => typeof arg === 'object') ?? undefined;
    const listener = args.find((arg) => typeof arg === 'function') as Callback | undefined;
    if (listener) this.on('connection', listener);
  }

  get listening(): boolean {
    return this.#address !== null;
  }

  listen(...args: unknown[]): this {
    if (this.#address)
      throw codedError(
        Error,
        'ERR_SERVER_ALREADY_LISTEN',
        'Listen method has been called more than once without closing.',
      );
    const { loop, kernel } = this.#program;
    const { port: wanted, host = '::', callback, signal } = addressOf(args);
    // Chosen here, because programs read the port back as soon as this returns.
    const port = wanted || ephemeralPort();
    const address = host === 'localhost' ? '127.0.0.1' : host;
    const bound = (this.#address = { address, family: address.includes(':') ? 'IPv6' : 'IPv4', port });
    this.#handle = loop.handle(this.#refed);
    if (callback) this.once('listening', callback);
    signal?.addEventListener('abort', () => this.close());
    loop.wait(kernel.network.listen(port, (connection) => this.#accept(connection, port))).then(
      () => loop.run(() => this.#address === bound && this.emit('listening')),
      (error: Error) =>
        loop.run(() => {
          this.#address = null;
          this.#handle?.close();
          this.emit('error', socketError(error, 'listen', address, port));
        }),
    );
    return this;
  }

  address(): object | null {
    return this.#address;
  }

  close(callback?: Callback): this {
    const error = this.#address
      ? undefined
      : codedError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.');
    if (callback) this.once('close', () => callback(error));
    if (this.#address) this.#program.kernel.network.unlisten(this.#address.port);
    this.#address = null;
    this.#handle?.close();
    this.#closing = true;
    this.#closeIfDrained();
    return this;
  }

  getConnections(callback: Callback): void {
    this.#program.loop.nextTick(() => callback(null, this.sockets.size));
  }

  ref(): this {
    this.#refed = true;
    this.#handle?.ref();
    return this;
  }

  unref(): this {
    this.#refed = false;
    this.#handle?.unref();
    return this;
  }

  #accept(connection: Connection, localPort: number): void {
    const socket = Object.assign(new Socket(this.#program, this.#options), {
      localPort,
      remotePort: ephemeralPort(),
      server: this,
    });
    socket[ATTACH](connection);
    this.sockets.add(socket);
    socket.on('close', () => {
      this.sockets.delete(socket);
      this.#closeIfDrained();
    });
    this.#program.loop.defer(() => this.emit('connection', socket));
  }

  #closeIfDrained(): void {
    if (!this.#closing || this.sockets.size > 0) return;
    this.#closing = false;
    this.#program.loop.nextTick(() => this.emit('close'));
  }
}

/** The class as programs see it: made without the first argument, and with or without `new`. */
export function forProgram<Args extends unknown[], Made extends object>(
  Class: new (program: Program, ...args: Args) => Made,
  program: Program,
): (...args: Args) => Made {
  function Bound(...args: Args): Made {
    return Reflect.construct(Class, [program, ...args], new.target ?? Class);
  }
  return Object.assign(Bound, { prototype: Class.prototype });
}

const isIPv4 = (text: string): boolean => /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?!$)|$)){4}$/.test(text);
const isIPv6 = (text: string): boolean =>
  /^[\da-f:.]+(%\w+)?$/i.test(text) && URL.canParse(`http://[${text.split('%')[0]}]`);

export function createNet(program: Program): object {
  const connect = (...args: unknown[]): Socket => new Socket(program, Object(args[0])).connect(...args);
  named({ Socket, Server });
  return {
    ...lacking(
      'net',
      `BlockList SocketAddress Stream getDefaultAutoSelectFamily setDefaultAutoSelectFamily
 getDefaultAutoSelectFamilyAttemptTimeout setDefaultAutoSelectFamilyAttemptTimeout`,
    ),
    ...named({ Socket: forProgram(Socket, program), Server: forProgram(Server, program) }),
    ...{ connect, createConnection: connect, createServer: forProgram(Server, program), isIPv4, isIPv6 },
    isIP: (text: string) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0),
  };
}
