import type { PortRequest, PortResponse } from '../contract';
import { cookieHeader, setCookie } from './cookies';
import { get, headerOf, pathOnSite, SITE_ORIGIN, type Loaded, type Visit } from './protocol';

const MAX_REDIRECTS = 20;

export type Serve = (request: PortRequest) => Promise<PortResponse>;

/** The part of a browser that outlives a page: cookies, storage and redirects, for one site. */
export class Site {
  readonly port: number | undefined;
  readonly cookies = new Map<string, string>();
  readonly storage: Visit['storage'] = { localStorage: [], sessionStorage: [] };
  readonly #serve: Serve;

  constructor(serve: Serve, port?: number) {
    this.#serve = serve;
    this.port = port;
  }

  async load(first: PortRequest): Promise<Loaded> {
    let request = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const url = new URL(SITE_ORIGIN + request.path);
      const headers = [...request.headers];
      if (this.cookies.size > 0) headers.push(['cookie', cookieHeader(this.cookies)]);
      if (request.body) headers.push(['content-length', String(request.body.length)]);
      const response = await this.#serve({ ...request, path: url.pathname + url.search, headers });
      for (const [name, value] of response.headers) {
        if (name.toLowerCase() === 'set-cookie') setCookie(this.cookies, value);
      }

      const target = [301, 302, 303, 307, 308].includes(response.status) && headerOf(response, 'location');
      if (!target) return { ...response, path: request.path };
      const path = pathOnSite(new URL(target, url), this.port);
      if (!path) throw new Error(`${request.path} redirects to ${target}, and the preview has no network.`);
      request = response.status >= 307 ? { ...request, path } : get(path);
    }
    throw new Error(`${first.path} redirects in a circle.`);
  }
}
