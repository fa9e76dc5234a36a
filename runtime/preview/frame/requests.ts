import { EventSource } from 'eventsource';
import { messageOf } from '../../../common/errors';
import { urlOf, type Target } from '../protocol';
import { blobUrl, portRequestOf, UNLOADABLE, type Page } from './page';

const WITHOUT_BODY = [204, 205, 304];
const READ_AHEAD_BYTES = 2 ** 20;

/** Sends requests for the sandbox to the app. Any other goes to the browser, which refuses it. */
export function routeRequests(page: Page): void {
  const realFetch = fetch;
  const routed: typeof fetch = async (input, init) => {
    const request = new Request(input, init);
    const target = page.target(request.url);
    return target ? fetchFrom(page, target, request) : realFetch(request);
  };
  window.fetch = routed;
  window.XMLHttpRequest = routedXhr(page);
  Reflect.set(
    window,
    'EventSource',
    class extends EventSource {
      constructor(url: string | URL, init?: EventSourceInit) {
        super(new URL(url, document.baseURI), { ...init, fetch: routed });
      }
    },
  );
}

async function fetchFrom(page: Page, target: Target, request: Request): Promise<Response> {
  const { owner } = page;
  const { signal } = request;
  const id = page.nextChannel();
  const sent = { ...(await portRequestOf(request, target.path)), port: target.port };
  const cancel = (): Promise<void> => owner.cancel(id);
  const fail = (error: unknown): never => {
    signal.throwIfAborted();
    throw new TypeError(`Failed to fetch: ${messageOf(error)}`);
  };
  signal.throwIfAborted();
  signal.addEventListener('abort', cancel);
  const { cookies, ...head } = await owner.fetch(id, sent).catch(fail);
  signal.throwIfAborted();
  page.cookies = new Map(cookies);

  // It reads ahead, so that a body that nobody reads still frees its channel.
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const bytes = await owner.read(id).catch(fail);
        signal.throwIfAborted();
        if (bytes instanceof Uint8Array) controller.enqueue(bytes);
        else controller.close();
      },
      cancel,
    },
    new ByteLengthQueuingStrategy({ highWaterMark: READ_AHEAD_BYTES }),
  );
  const response = new Response(WITHOUT_BODY.includes(head.status) ? null : body, head);
  return Object.defineProperties(response, {
    url: { value: urlOf(head).href },
    redirected: { value: head.path !== target.path },
  });
}

/** The real object reads the answer from a blob, so that its events and response types are the browser's. */
function routedXhr(page: Page): typeof XMLHttpRequest {
  return class extends XMLHttpRequest {
    #opened: { method: string; target: Target; headers: Headers; aborting: AbortController } | undefined;
    #response: Response | undefined;

    override open(method: string, address: string | URL, async = true): void {
      const target = async && page.target(address);
      this.#opened?.aborting.abort();
      this.#opened = target
        ? { method, target, headers: new Headers(), aborting: new AbortController() }
        : undefined;
      this.#response = undefined;
      super.open(method, address, async);
    }

    override setRequestHeader(name: string, value: string): void {
      if (this.#opened) this.#opened.headers.append(name, value);
      else super.setRequestHeader(name, value);
    }

    override send(content?: XMLHttpRequestBodyInit | null): void {
      if (!this.#opened) return super.send(content);
      const { method, target, headers, aborting } = this.#opened;
      const { signal } = aborting;
      const body = /^(get|head)$/i.test(method) ? null : content;
      const load = async (): Promise<string> => {
        const response = await fetchFrom(
          page,
          target,
          new Request(urlOf(target), { method, headers, body, signal }),
        );
        const bytes = new Uint8Array(await response.arrayBuffer());
        this.#response = response;
        return blobUrl(bytes, response.headers.get('content-type') ?? '');
      };
      void load()
        .catch(() => UNLOADABLE)
        .then((address) => {
          if (signal.aborted) return;
          super.open('GET', address);
          super.send();
          this.addEventListener('loadend', () => URL.revokeObjectURL(address), { once: true });
        });
    }

    override abort(): void {
      this.#opened?.aborting.abort();
      super.abort();
    }

    override get status(): number {
      return this.#response?.status ?? super.status;
    }

    override get statusText(): string {
      return this.#response?.statusText ?? super.statusText;
    }

    override get responseURL(): string {
      return this.#response?.url ?? super.responseURL;
    }

    override getResponseHeader(name: string): string | null {
      return this.#response ? this.#response.headers.get(name) : super.getResponseHeader(name);
    }

    override getAllResponseHeaders(): string {
      if (!this.#response) return super.getAllResponseHeaders();
      return [...this.#response.headers].map(([name, value]) => `${name}: ${value}\r\n`).join('');
    }
  };
}
