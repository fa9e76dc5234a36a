import type { PortRequest, PortResponse } from '../contract';
import { openSocket, streamRequest, type Connect, type Socket, type StreamedResponse } from './connections';
import { cookieHeader, setCookie } from './cookies';
import {
  get,
  headerOf,
  SITE_ORIGIN,
  targetOf,
  urlOf,
  type Loaded,
  type ResponseHead,
  type SiteRequest,
  type Target,
  type Visit,
} from './protocol';

const MAX_REDIRECTS = 20;

export type Serve = (request: PortRequest) => Promise<PortResponse>;

/** The part of a browser that outlives a page: cookies, storage and redirects, for one site. */
export class Site {
  readonly port: number | undefined;
  readonly cookies = new Map<string, string>();
  readonly storage: Visit['storage'] = { localStorage: [], sessionStorage: [] };
  readonly #serve: Serve;
  readonly #connect: Connect | undefined;

  /** Without `connect` there are no sockets and no other ports, and each response comes whole. */
  constructor(serve: Serve, port?: number, connect?: Connect) {
    this.#serve = serve;
    this.port = port;
    this.#connect = connect;
  }

  /** A whole page, script, style or image. `method` is the one that got it, which a redirect may have changed. */
  load(request: PortRequest): Promise<Loaded & { method: string }> {
    return this.#follow(request, ({ port, ...sent }) => {
      if (port === undefined) return this.#serve(sent);
      throw new Error(`${request.path} redirects to port ${port}. Choose that port to see it.`);
    });
  }

  stream(request: SiteRequest, signal: AbortSignal): Promise<StreamedResponse & Target> {
    return this.#follow(request, async ({ port = this.port, ...sent }) => {
      if (this.#connect && port !== undefined) return streamRequest(this.#connect, port, sent, signal);
      if (port !== this.port) throw new Error(`Port ${port} cannot be reached from here.`);
      const { body, ...head } = await this.#serve(sent);
      return { ...head, body: new Blob([body as BlobPart]).stream() };
    });
  }

  async openSocket(target: Target, protocols: string[], signal: AbortSignal): Promise<Socket> {
    const headers: PortRequest['headers'] = [['origin', this.#origin]];
    if (protocols.length > 0) headers.push(['sec-websocket-protocol', protocols.join(', ')]);
    const { port = this.port, ...request } = this.#addressed({ ...target, method: 'GET', headers });
    if (!this.#connect || port === undefined) throw new Error('A WebSocket needs a server.');
    return openSocket(this.#connect, port, request, signal);
  }

  /** As a server knows it, which may compare it with its own to refuse forged requests. */
  get #origin(): string {
    return this.port === undefined ? SITE_ORIGIN : `http://localhost:${this.port}`;
  }

  /** With the headers that a browser adds, and without the fragment. */
  #addressed(request: SiteRequest): SiteRequest {
    const { pathname, search } = urlOf(request);
    const headers = [...request.headers];
    const reads = /^(GET|HEAD)$/.test(request.method);
    if (this.cookies.size > 0) headers.push(['cookie', cookieHeader(this.cookies)]);
    if (request.body || !reads) headers.push(['content-length', String(request.body?.length ?? 0)]);
    if (!reads) headers.push(['origin', this.#origin]);
    return { ...request, path: pathname + search, headers };
  }

  async #follow<Response extends ResponseHead & { body: Uint8Array | ReadableStream }>(
    first: SiteRequest,
    send: (request: SiteRequest) => Promise<Response>,
  ): Promise<Response & Target & { method: string }> {
    let request = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await send(this.#addressed(request));
      for (const [name, value] of response.headers) {
        if (name.toLowerCase() === 'set-cookie') setCookie(this.cookies, value);
      }

      const { path, port, method } = request;
      const location = [301, 302, 303, 307, 308].includes(response.status) && headerOf(response, 'location');
      if (!location) return { ...response, path, port, method };
      if (response.body instanceof ReadableStream) response.body.cancel().catch(() => {});
      const next = targetOf(new URL(location, urlOf(request)), this.port);
      if (!next) throw new Error(`${path} redirects to ${location}, and the preview has no network.`);
      request = { ...(response.status >= 307 ? request : get('')), path: next.path, port: next.port };
    }
    throw new Error(`${first.path} redirects in a circle.`);
  }
}
