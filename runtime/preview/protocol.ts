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
  /** An agent drives this page, so nobody may be there to answer its dialogs. */
  driven: boolean;
}

export type ConsoleLevel = 'log' | 'warn' | 'error';

/** What a page tells the app, on either runtime. */
export interface PageOwner {
  /** A line for the console. `stack` says where in the page's code it came from. */
  report(text: string, level?: ConsoleLevel, stack?: string): void;
  /** The address changed without a new page. */
  moved(path: string, how: Move): void;
  /** A dialog waits for the user, so the page is silent and yet does not hang. */
  prompting(open: boolean): void;
}

/** All that a page in the closed frame can ask of the app. The frame numbers its responses and sockets. */
export interface FrameOwner extends PageOwner {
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
  /** Through the history; 0 reloads. */
  go(steps: number): void;
  store(name: StorageName, entries: [string, string][]): void;
  setCookie(cookie: string): void;
}

/** What the app can ask of a page, on either runtime. The page's own code can change the answers. */
export interface PageApi {
  /** What a driven page's next `prompt` or `confirm` is told. */
  answerWith(text?: string): void;
  ping(): void;
  /** Waits until the document is there. Only `ping` may come before it. */
  ready(): Promise<void>;
  /** Waits until the page has come to rest. Answers with what was still going on when the time ran out. */
  settle(limitMs: number): Promise<string[]>;
  /** Runs a bundle, whose exports become further methods. */
  install(bundle: string): void;
  /** The text of one of the page's scripts or source maps. */
  readScript(path: string): Promise<string>;
  /** Waits for the user to point at an element. Undefined if they give up. */
  pick(): Promise<Picked | undefined>;
  stopPicking(): void;
}

export interface Picked {
  tag: string;
  text: string;
  selector: string;
  /** Such as `src/App.svelte:12`, where a framework says so. */
  source?: string;
  /** Where React made it. */
  stack: string;
}

/** What the app can ask of a page in the closed frame. */
export interface FrameApi extends PageApi {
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

/** The message with which a page that has an origin of its own hands the app a port. */
export const PAGE_HELLO = 'tabwright-page';
/** The name of such a page's frame, while an agent drives it. */
export const DRIVEN_FRAME = 'tabwright-driven';
