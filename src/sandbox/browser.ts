import { Observable } from '../../common/observable';
import type { BrowserRequest, PageReport } from '../../runtime/preview/actions';
import type { AgentPage, Browser, BrowserHost } from '../../runtime/preview/browser';
import { previewLeak } from '../../runtime/preview/containment';
import { follow } from './follow';
import type { Sandbox, SandboxBrowser } from './sandbox';

/** A sandbox's browser, as the page that holds it has it. `act` and `leak` are fields, so that a port can serve them. */
export class PageBrowser implements SandboxBrowser {
  readonly #page = new Observable<AgentPage | undefined>(undefined);
  readonly #host: BrowserHost;
  #browser: Browser | undefined;
  #closed = false;

  constructor(
    { files, ports }: Pick<Sandbox, 'files' | 'ports'>,
    options: Pick<BrowserHost, 'urlOf' | 'holderUrl'>,
  ) {
    const { request, connect } = ports;
    this.#host = {
      ...options,
      request,
      connect,
      follow: (path) => follow(files, path),
      onOpen: (page) => this.#page.set(page),
    };
  }

  /** The browser's code is fetched when an agent first uses it. */
  readonly act = async (request: BrowserRequest): Promise<PageReport> => {
    const { Browser } = await import('../../runtime/preview/browser');
    if (this.#closed) throw new Error('The sandbox has been shut down.');
    return (this.#browser ??= new Browser(this.#host)).act(request);
  };

  readonly leak = (): Promise<string | undefined> => previewLeak(this.#host.holderUrl);

  /** Calls back with the agent's page, now and at each `open`. */
  watch(listener: (page: AgentPage | undefined) => void): () => void {
    return this.#page.subscribe(listener);
  }

  /** A page keeps its process alive, and a runtime cannot restart in one that hangs. */
  endPage(): void {
    this.#page.value?.tab.fail('The sandbox has restarted, so the page was ended. Use open again.');
  }

  close(): void {
    this.#closed = true;
    this.#browser?.close();
    this.#page.set(undefined);
  }
}
