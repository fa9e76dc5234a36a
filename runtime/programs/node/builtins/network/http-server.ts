import type { Callback } from '../../program.ts';
import { HttpConnection, type ServerSettings } from './http-connection.ts';
import { ServerResponse } from './http-response.ts';
import { IncomingMessage } from './incoming.ts';
import { Server } from './server.ts';
import type { Socket } from './socket.ts';

export const MAX_HEADER_SIZE = 16_384;

export class HttpServer extends Server implements ServerSettings {
  IncomingMessage = IncomingMessage;
  ServerResponse = ServerResponse;
  timeout = 0;
  keepAliveTimeout = 5000;
  headersTimeout = 60_000;
  requestTimeout = 300_000;
  connectionsCheckingInterval = 30_000;
  maxHeaderSize = MAX_HEADER_SIZE;
  maxHeadersCount = null;
  maxRequestsPerSocket = 0;
  requireHostHeader = true;
  shouldUpgradeCallback?: ServerSettings['shouldUpgradeCallback'] = undefined;
  readonly #connections = new Set<HttpConnection>();

  constructor(...args: unknown[]) {
    super({ allowHalfOpen: true });
    for (const [name, value] of Object.entries(args.find((arg) => typeof arg === 'object') ?? {}))
      if (Object.hasOwn(this, name) && value !== undefined) Reflect.set(this, name, value);
    const listener = args.find((arg) => typeof arg === 'function') as Callback | undefined;
    if (listener) this.on('request', listener);
    this.on('connection', (socket: Socket) => this._serve(socket));
  }

  protected _serve(socket: Socket): void {
    const connection = new HttpConnection(this, socket, () => this.#connections.delete(connection));
    this.#connections.add(connection);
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
    for (const connection of this.#connections) if (connection.isIdle) connection.close();
  }

  closeAllConnections(): void {
    for (const connection of this.#connections) connection.close();
  }
}
