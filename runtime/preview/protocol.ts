import type { PortRequest, PortResponse } from '../contract';

/** Where the previewed page believes it is. The name is reserved, so it can never be someone's server. */
export const SITE_ORIGIN = 'https://preview.invalid';

export interface ResponseHead extends Omit<PortResponse, 'body'> {
  statusText?: string;
}

/** A response, and the path it came from once redirects were followed. */
export interface Loaded extends PortResponse {
  path: string;
}

/** Where a request goes: to the previewed site, unless it names another port of the sandbox. */
export interface Target {
  path: string;
  port?: number;
}

export type SiteRequest = PortRequest & Target;

export type SocketEvent = { data: string | Uint8Array } | { code: number; reason: string };

export type StorageName = 'localStorage' | 'sessionStorage';

/** What the frame is started with, beside its port. */
export interface Visit {
  page: Loaded;
  /** The server's port in the sandbox, if it is one. */
  port?: number;
  storage: Record<StorageName, [string, string][]>;
  cookies: [string, string][];
}

/** All that a previewed page can ask of the app. The frame numbers its responses and sockets. */
export interface FrameOwner {
  /** A whole script, style or image. */
  load(request: PortRequest): Promise<Loaded>;
  /** The body follows through `read`. */
  fetch(id: number, request: SiteRequest): Promise<ResponseHead & Target & { cookies: Visit['cookies'] }>;
  /** Gives the protocol that the server chose. Its events follow through `read`. */
  openSocket(id: number, target: Target, protocols: string[]): Promise<string>;
  /** Undefined at the end. */
  read(id: number): Promise<Uint8Array | SocketEvent | undefined>;
  cancel(id: number): void;
  send(id: number, data: string | Uint8Array): void;
  closeSocket(id: number, code?: number, reason?: string): void;
  navigate(request: PortRequest, how: Move): void;
  /** The address changed without a new page. */
  moved(path: string, how: Move): void;
  /** Through the history; 0 reloads. */
  go(steps: number): void;
  store(name: StorageName, entries: [string, string][]): void;
  setCookie(cookie: string): void;
  report(problem: string): void;
}

/** What the app can tell a previewed page. */
export interface FrameApi {
  /** It has gone back or forward to another of this page's own addresses. */
  traversed(steps: number, path: string): void;
}

/** What a new address does to the history. */
export type Move = 'push' | 'replace';

export const get = (path: string): PortRequest => ({
  method: 'GET',
  path,
  headers: [['accept', 'text/html,*/*']],
});

export function headerOf({ headers }: Pick<PortResponse, 'headers'>, name: string): string | undefined {
  return headers.find(([other]) => other.toLowerCase() === name)?.[1];
}

/** Where `url` leads, if that is in the sandbox. `sitePort` is that of the previewed site, unless it is files. */
export function targetOf(url: URL, sitePort: number | undefined): Target | undefined {
  if (!/^(http|ws)s?:$/.test(url.protocol)) return undefined;
  const path = url.pathname + url.search + url.hash;
  const own = url.hostname === new URL(SITE_ORIGIN).hostname;
  if (!own && !/^(localhost|127\.0\.0\.1|\[::1\])$/.test(url.hostname)) return undefined;
  const port = url.port ? Number(url.port) : own ? sitePort : 80;
  return port === sitePort ? { path } : { path, port };
}

export const urlOf = ({ path, port }: Target): URL =>
  new URL((port === undefined ? SITE_ORIGIN : `http://localhost:${port}`) + path);

/** The path, query and fragment, if `url` is on the previewed site. */
export function pathOnSite(url: URL, sitePort: number | undefined): string | undefined {
  const target = targetOf(url, sitePort);
  return target?.port === undefined ? target?.path : undefined;
}
