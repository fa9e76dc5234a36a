import type { Callback } from '../../program.ts';
import { EventEmitter } from '../events.ts';
import { callable } from '../callable.ts';
import { host } from './host.ts';
import { connect } from './net.ts';
import type { Socket } from './socket.ts';
import { connectSecurely } from './tls.ts';

export interface AgentOptions {
  host?: string;
  port?: number | string;
  socketPath?: string;
  localAddress?: string;
  timeout?: number;
  keepAlive?: boolean;
  maxSockets?: number;
  maxFreeSockets?: number;
}

interface Request {
  shouldKeepAlive: boolean;
  reusedSocket: boolean;
  onSocket(socket?: Socket, error?: Error): void;
}

type Created = (error?: Error | null, socket?: Socket) => void;
type Lists<Item> = Record<string, Item[] | undefined>;

const WAITING_WITH = Symbol('options');

function take<Item>(lists: Lists<Item>, name: string, item: Item | undefined): Item | undefined {
  const rest = lists[name]?.filter((other) => other !== item);
  if (rest?.length) lists[name] = rest;
  else Reflect.deleteProperty(lists, name);
  return item;
}

/** Lends connections to requests. Proxy agents and mocks replace these methods, so they are Node's. */
export class Pool extends EventEmitter {
  declare options: AgentOptions;
  declare protocol: string;
  declare defaultPort: number;
  declare keepAlive: boolean;
  declare maxSockets: number;
  declare maxFreeSockets: number;
  declare sockets: Lists<Socket>;
  declare freeSockets: Lists<Socket>;
  declare requests: Lists<Request & { [WAITING_WITH]?: AgentOptions }>;

  setUp(options: AgentOptions = {}): void {
    Reflect.apply(EventEmitter, this, []);
    Object.assign(this, { options: { ...options, path: null }, protocol: 'http:', defaultPort: 80 });
    Object.assign(this, {
      sockets: {},
      freeSockets: {},
      requests: {},
      totalSocketCount: 0,
      maxTotalSockets: Infinity,
    });
    this.keepAlive = options.keepAlive ?? false;
    this.maxSockets = options.maxSockets || Infinity;
    this.maxFreeSockets = options.maxFreeSockets || 256;
    this.on('free', (socket: Socket, used: AgentOptions) => this.takeBack(socket, used));
  }

  getName({ host: name = 'localhost', port = '', localAddress = '', socketPath }: AgentOptions = {}): string {
    return `${name}:${port}:${localAddress}${socketPath ? `:${socketPath}` : ''}`;
  }

  createConnection(options: AgentOptions, _created?: Created): Socket | undefined {
    return connect(options);
  }

  addRequest(request: Request, given: AgentOptions): void {
    const options = { ...given, ...this.options, path: given.socketPath };
    const name = this.getName(options);
    const free = take(
      this.freeSockets,
      name,
      this.freeSockets[name]?.findLast(({ writable }) => writable),
    );
    if (free) {
      (this.sockets[name] ??= []).push(free);
      this.reuseSocket(free, request);
      request.onSocket(free);
    } else if ((this.sockets[name]?.length ?? 0) < this.maxSockets) {
      this.createSocket(request, options, (error, socket) => request.onSocket(socket, error ?? undefined));
    } else (this.requests[name] ??= []).push(Object.assign(request, { [WAITING_WITH]: options }));
  }

  createSocket(_request: Request, options: AgentOptions, callback: Created): void {
    let answered = false;
    const created: Created = (error, socket) => {
      if (answered) return;
      answered = true;
      if (error || !socket) return callback(error);
      (this.sockets[this.getName(options)] ??= []).push(socket);
      const listeners: Record<string, Callback> = {
        free: () => this.emit('free', socket, options),
        close: () => this.removeSocket(socket, options),
        timeout: () => this.freeSockets[this.getName(options)]?.includes(socket) && socket.destroy(),
        agentRemove: () => {
          for (const [event, listener] of Object.entries(listeners)) socket.off(event, listener);
          this.removeSocket(socket, options);
        },
      };
      for (const [event, listener] of Object.entries(listeners)) socket.on(event, listener);
      callback(null, socket);
    };
    const socket = this.createConnection(options, created);
    if (socket) created(null, socket);
  }

  removeSocket(socket: Socket, options: AgentOptions): void {
    const name = this.getName(options);
    take(this.sockets, name, socket);
    take(this.freeSockets, name, socket);
    const next = take(this.requests, name, this.requests[name]?.[0]);
    if (next) host.loop.nextTick(() => this.addRequest(next, next[WAITING_WITH] ?? options));
  }

  keepSocketAlive(socket: Socket): boolean {
    socket.unref().setTimeout(this.options.timeout ?? 0);
    return true;
  }

  reuseSocket(socket: Socket, request: Request): void {
    request.reusedSocket = true;
    socket.off('error', ignore).ref();
  }

  destroy(): void {
    for (const lists of [this.freeSockets, this.sockets])
      for (const socket of Object.values(lists).flat()) socket?.destroy();
  }

  private takeBack(socket: Socket, options: AgentOptions): void {
    const name = this.getName(options);
    if (!socket.writable) return void socket.destroy();
    const next = take(this.requests, name, this.requests[name]?.[0]);
    if (next) return next.onSocket(socket);
    const hasRoom = (this.freeSockets[name]?.length ?? 0) < this.maxFreeSockets;
    if (!this.keepAlive || !hasRoom || !this.keepSocketAlive(socket)) return void socket.destroy();
    take(this.sockets, name, socket);
    (this.freeSockets[name] ??= []).push(socket.once('error', ignore));
  }
}

/** An idle connection has nobody to tell of its failure. */
function ignore(): void {}

class SecurePool extends Pool {
  override setUp(options?: AgentOptions): void {
    super.setUp(options);
    Object.assign(this, { protocol: 'https:', defaultPort: 443 });
  }

  override createConnection(options: AgentOptions): Socket {
    return connectSecurely(options);
  }
}

export const Agent = callable(Pool);
export const SecureAgent = callable(SecurePool);
