import { unescaped } from '../../common/addresses';
import { sameBytes } from '../../common/bytes';
import type { PortResponse } from '../contract';
import type { Serve } from './site';

type ReadFile = (path: string) => Promise<Uint8Array | undefined>;

const MEDIA_TYPES: [RegExp, string][] = [
  [/\.html?$/i, 'text/html; charset=utf-8'],
  [/\.[cm]?js$/i, 'text/javascript'],
  [/\.css$/i, 'text/css'],
  [/\.json$/i, 'application/json'],
  [/\.svg$/i, 'image/svg+xml'],
  [/\.png$/i, 'image/png'],
  [/\.jpe?g$/i, 'image/jpeg'],
  [/\.gif$/i, 'image/gif'],
  [/\.webp$/i, 'image/webp'],
  [/\.avif$/i, 'image/avif'],
  [/\.wasm$/i, 'application/wasm'],
  [/\.mp3$/i, 'audio/mpeg'],
  [/\.wav$/i, 'audio/wav'],
  [/\.mp4$/i, 'video/mp4'],
];

/** The workspace's pages, likeliest front page first. */
export function pagesAmong(paths: string[]): string[] {
  const rank = (path: string): number =>
    path.split('/').length * 2 - Number(/(^|\/)index\.html?$/i.test(path));
  return paths
    .filter((path) => /\.html?$/i.test(path) && !isHidden(path) && !path.includes('node_modules/'))
    .sort((a, b) => rank(a) - rank(b) || (a < b ? -1 : 1));
}

/**
 * Serves the workspace as a plain web server would. A page in `public/` or `dist/` expects that folder to be
 * the root, so a path that is not found is also tried in the folders above `page`.
 */
export function serveFiles(readFile: ReadFile, page: string): Serve {
  const roots = ['', ...[...page.matchAll(/\//g)].map(({ index }) => page.slice(0, index + 1)).reverse()];

  return async ({ method, path: target }) => {
    if (method !== 'GET' && method !== 'HEAD')
      return plain(405, `Files cannot answer a ${method}. Start a server.`);
    const [pathname = '', query] = target.split(/(?=\?)/);
    const path = unescaped(pathname.slice(1));
    if (isHidden(path)) return plain(403, 'Hidden files are not served.');
    const name = path === '' || path.endsWith('/') ? `${path}index.html` : path;

    for (const root of roots) {
      const body = await readFile(root + name);
      const type = MEDIA_TYPES.find(([pattern]) => pattern.test(name))?.[1] ?? 'text/plain; charset=utf-8';
      if (body) return { status: 200, headers: [['content-type', type]], body };
      if (name === path && (await readFile(`${root}${path}/index.html`))) {
        return { ...plain(301, ''), headers: [['location', `${pathname}/${query ?? ''}`]] };
      }
    }
    return plain(404, `There is no ${name} in the workspace.`);
  };
}

/** Remembers what it has read, so that a page is loaded again only when one of its own files has changed. */
export class ServedFiles {
  readonly #read: ReadFile;
  readonly #served = new Map<string, Uint8Array | undefined>();

  constructor(read: ReadFile) {
    this.#read = read;
  }

  readonly read: ReadFile = async (path) => {
    const bytes = await this.#read(path);
    this.#served.set(path, bytes);
    return bytes;
  };

  /** Each change is told once. */
  async changed(): Promise<boolean> {
    const changes = [...this.#served].map(async ([path, before]) => {
      const now = await this.read(path);
      return before && now ? !sameBytes(before, now) : before !== now;
    });
    return (await Promise.all(changes)).includes(true);
  }
}

const isHidden = (path: string): boolean => /(^|\/)\./.test(path);

function plain(status: number, text: string): PortResponse {
  return { status, headers: [['content-type', 'text/plain']], body: new TextEncoder().encode(text) };
}
