import { headerOf, SITE_ORIGIN, type Loaded } from '../protocol';
import { blobUrl, portRequestOf, UNLOADABLE, type Page } from './page';

const WITHOUT_BODY = [204, 205, 304];

/** Sends fetch and XMLHttpRequest for the site to the app. Any other goes to the browser, which refuses it. */
export function routeRequests(page: Page): void {
  const realFetch = fetch;
  const load = async (request: Request, url: URL): Promise<Loaded> =>
    page.owner.load(await portRequestOf(request, url));

  window.fetch = async (input, init) => {
    const request = new Request(input, init);
    const url = page.own(request.url);
    if (!url) return realFetch(request);
    const { status, headers, body, path } = await load(request, url).catch((error: Error) => {
      throw new TypeError(`Failed to fetch: ${error.message}`);
    });
    request.signal.throwIfAborted();
    const response = new Response(WITHOUT_BODY.includes(status) ? null : (body as BodyInit), {
      status,
      headers,
    });
    return Object.defineProperty(response, 'url', { value: SITE_ORIGIN + path });
  };

  // The real object reads the answer from a blob, so that its events and response types are the browser's.
  window.XMLHttpRequest = class extends XMLHttpRequest {
    #target: { method: string; url: URL; headers: Headers } | undefined;
    #loaded: Loaded | undefined;

    override open(method: string, address: string | URL, async = true): void {
      const url = async && page.own(address);
      this.#target = url ? { method, url, headers: new Headers() } : undefined;
      this.#loaded = undefined;
      super.open(method, address, async);
    }

    override setRequestHeader(name: string, value: string): void {
      if (this.#target) this.#target.headers.append(name, value);
      else super.setRequestHeader(name, value);
    }

    override send(body?: XMLHttpRequestBodyInit | null): void {
      const target = this.#target;
      if (!target) return super.send(body);
      const { method, url, headers } = target;
      const finish = (loaded?: Loaded): void => {
        if (this.#target !== target) return;
        this.#loaded = loaded;
        super.open('GET', loaded ? blobUrl(loaded.body, headerOf(loaded, 'content-type')) : UNLOADABLE);
        super.send();
      };
      const request = new Request(url, { method, headers, body: /^(get|head)$/i.test(method) ? null : body });
      load(request, url).then(finish, () => finish());
    }

    override abort(): void {
      this.#target = undefined;
      super.abort();
    }

    override get status(): number {
      return this.#loaded?.status ?? super.status;
    }

    override getResponseHeader(name: string): string | null {
      return this.#loaded
        ? (headerOf(this.#loaded, name.toLowerCase()) ?? null)
        : super.getResponseHeader(name);
    }

    override getAllResponseHeaders(): string {
      const lines = this.#loaded?.headers.map(([name, value]) => `${name}: ${value}\r\n`);
      return lines?.join('') ?? super.getAllResponseHeaders();
    }
  };
}
