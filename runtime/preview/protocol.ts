import type { PortRequest, PortResponse } from '../contract';

/** Where the previewed page believes it is. The name is reserved, so it can never be someone's server. */
export const SITE_ORIGIN = 'https://preview.invalid';

/** A response, and the path it came from once redirects were followed. */
export interface Loaded extends PortResponse {
  path: string;
}

export type StorageName = 'localStorage' | 'sessionStorage';

/** What the frame is started with, beside its port. */
export interface Visit {
  page: Loaded;
  /** The server's port in the sandbox, if it is one. */
  port?: number;
  storage: Record<StorageName, [string, string][]>;
  cookies: [string, string][];
}

/** All that a previewed page can ask of the app. */
export interface FrameOwner {
  load(request: PortRequest): Promise<Loaded>;
  navigate(request: PortRequest): void;
  /** The address changed without a new page. */
  moved(path: string, how: 'push' | 'replace'): void;
  back(): void;
  store(name: StorageName, entries: [string, string][]): void;
  setCookie(cookie: string): void;
  report(problem: string): void;
}

export const get = (path: string): PortRequest => ({
  method: 'GET',
  path,
  headers: [['accept', 'text/html,*/*']],
});

export function headerOf({ headers }: Pick<PortResponse, 'headers'>, name: string): string | undefined {
  return headers.find(([other]) => other.toLowerCase() === name)?.[1];
}

/** The path, query and fragment, if `url` is on the previewed site. */
export function pathOnSite(url: URL, port: number | undefined): string | undefined {
  const local = /^(localhost|127\.0\.0\.1)$/.test(url.hostname) && Number(url.port || 80) === port;
  const own = url.protocol.startsWith('http') && (local || url.origin === SITE_ORIGIN);
  return own ? url.pathname + url.search + url.hash : undefined;
}
