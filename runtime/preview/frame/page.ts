import { messageOf } from '../../../common/errors';
import type { Calls } from '../../../common/rpc';
import type { PortRequest } from '../../contract';
import {
  pathOnSite,
  SITE_ORIGIN,
  targetOf,
  type FrameOwner,
  type Loaded,
  type Target,
  type Visit,
} from '../protocol';
import { Activity } from './activity';

/** An address that the policy refuses, so that the element gets its `error` event. */
export const UNLOADABLE = 'about:invalid';

/** A dev server answers one address differently by these: Vite gives a stylesheet as CSS, or as a module. */
const ACCEPT = { script: '*/*', style: 'text/css,*/*;q=0.1', image: 'image/*,*/*;q=0.8' };
const ANYTHING: PortRequest['headers'] = [['accept', '*/*']];

/** The page in this frame: its address, and its only way to its site. */
export class Page {
  url: URL;
  readonly owner: Calls<FrameOwner>;
  readonly activity = new Activity();
  cookies: Map<string, string>;
  /** Undefined when the site is the project's files. */
  readonly port: number | undefined;
  #lastChannel = 0;

  constructor(owner: Calls<FrameOwner>, { page, port, cookies }: Visit) {
    this.owner = owner;
    this.url = new URL(SITE_ORIGIN + page.path);
    this.cookies = new Map(cookies);
    this.port = port;
  }

  nextChannel(): number {
    return ++this.#lastChannel;
  }

  /** Where a request goes, if that is the site or another port of the sandbox. */
  target(reference: string | URL): Target | undefined {
    const base = document.baseURI;
    return URL.canParse(reference, base) ? targetOf(new URL(reference, base), this.port) : undefined;
  }

  /** The full address, if `reference` is on the site. */
  own(reference: string | URL, base: string = document.baseURI): URL | undefined {
    if (!URL.canParse(reference, base)) return undefined;
    const path = pathOnSite(new URL(reference, base), this.port);
    return path === undefined ? undefined : new URL(SITE_ORIGIN + path);
  }

  /** A script, style or image. One that fails is reported, with the place that `from` names. */
  async resource(url: URL, kind: keyof typeof ACCEPT, from?: string): Promise<Loaded | undefined> {
    const end = this.activity.begin(`GET ${url.pathname}`);
    try {
      const loaded = await this.owner.load({
        method: 'GET',
        path: pathOf(url),
        headers: [
          ['accept', ACCEPT[kind]],
          ['sec-fetch-dest', kind],
        ],
      });
      if (loaded.status < 400) return loaded;
      this.report(`${url.pathname} did not load: status ${loaded.status}.`, from);
    } catch (error) {
      this.report(`${url.pathname} did not load: ${messageOf(error)}`, from);
    } finally {
      end();
    }
    return undefined;
  }

  report(problem: string, stack?: string): void {
    void this.owner.report(problem, 'error', stack);
  }

  blocked(address: string): void {
    this.report(`Blocked ${address}: the preview has no network.`);
  }
}

export const pathOf = (url: URL): string => url.pathname + url.search + url.hash;

export const textOf = ({ body }: Loaded): string => new TextDecoder().decode(body);

export function blobUrl(content: string | Uint8Array, type = ''): string {
  return URL.createObjectURL(new Blob([content as BlobPart], { type }));
}

/** Lets the browser encode the body, whatever kind it is. */
export async function portRequestOf(request: Request, path: string): Promise<PortRequest> {
  const body = new Uint8Array(await request.arrayBuffer());
  return {
    method: request.method.toUpperCase(),
    path,
    headers: [...request.headers, ...(request.headers.has('accept') ? [] : ANYTHING)],
    body: body.length > 0 ? body : undefined,
  };
}
