import { pathMatcher } from '../../common/path-pattern';
import type { DenyRule, Followed, PortRequest, PortResponse } from '../contract';
import type { BrowserRequest, Opening, PageReport } from './actions';
import type { Connect } from './connections';
import { DrivenPage } from './driven-page';
import { keepingKeyboard } from './keep-keyboard';
import { Site } from './site';
import { ServedFiles, serveFiles } from './static-files';
import type { Tab } from './tab';

/** What the browser needs of a sandbox. */
export interface BrowserHost {
  follow(path: string): Promise<Followed | undefined>;
  request(port: number, request: PortRequest): Promise<PortResponse>;
  connect?: Connect;
  /** Where servers have addresses of their own. Throws if nothing listens there. */
  urlOf?(port: number): string;
  holderUrl?: string;
  onOpen(page: AgentPage): void;
}

/** The page that an agent has opened. */
export interface AgentPage {
  /** A port, or the path of a file in the project. */
  source: number | string;
  tab: Tab;
  /** What a page of files has loaded. */
  files?: ServedFiles;
}

/** A page may do anything to the code that drives it, such as never answer. */
const ACTION_LIMIT_MS = 60_000;
/** How long after an edit a dev server may take to tell its page. */
const HOT_RELOAD_MS = 1_000;
const NO_PAGE = 'No page is open, so nothing was done. Use open first.';

/** An agent's browser. It has one tab, and keeps each site's cookies and storage for as long as the sandbox lives. */
export class Browser {
  readonly #host: BrowserHost;
  readonly #sites = new Map<number | string, Site>();
  #open: (AgentPage & { page: DrivenPage; visit: string }) | undefined;
  #denyRules: DenyRule[] = [];
  #queue: Promise<unknown> = Promise.resolve();

  constructor(host: BrowserHost) {
    this.#host = host;
  }

  act(request: BrowserRequest): Promise<PageReport> {
    const acted = this.#queue.then(async () => {
      const late = `The page did not finish within ${ACTION_LIMIT_MS / 1000} seconds, so it was ended.`;
      const timer = setTimeout(() => this.#open?.tab.fail(late), ACTION_LIMIT_MS);
      return this.#act(request).finally(() => clearTimeout(timer));
    });
    this.#queue = acted.catch(() => {});
    return acted;
  }

  close(): void {
    this.#open?.tab.close();
    this.#open = undefined;
  }

  async #act(request: BrowserRequest): Promise<PageReport> {
    this.#denyRules = request.denyRules ?? [];
    if (request.action === 'open') this.#start(request, request.visit);
    if (this.#open?.visit !== request.visit) throw new Error(NO_PAGE);
    const { page, tab, files, source } = this.#open;

    const { editedAt = 0 } = request;
    const wait = Math.min(editedAt - Date.now(), 0) + HOT_RELOAD_MS;
    if (tab.live && wait > 0) await new Promise((resolve) => setTimeout(resolve, wait));
    const outdated = files ? await files.changed() : !tab.live && tab.loadedAt < editedAt;
    if (outdated) void tab.refresh();
    const reloaded = request.action !== 'open' && outdated && tab.loading;
    const seen = await keepingKeyboard(tab.viewport.element, () => {
      if (request.action === 'open') return page.look();
      if (request.action === 'read') return page.look(request.target);
      return request.action === 'screenshot' ? page.photograph(request.screen) : page.interact(request);
    });
    const site = typeof source === 'number' ? `http://localhost:${source}` : '';
    return { ...seen, reloaded, address: site + tab.state.path };
  }

  #start({ source: named, path, relative }: Opening, visit: string): void {
    const current = this.#open?.source;
    const source = relative && typeof current === 'number' ? current : (named ?? current);
    if (source === undefined)
      throw new Error(
        `There is no file ${path}. For a server, give its URL, as in http://localhost:3000${path}.`,
      );

    const { request, connect, urlOf, holderUrl } = this.#host;
    const files = new ServedFiles((file) => this.#read(file));
    const site =
      typeof source === 'string'
        ? this.#withMemory('files', new Site(serveFiles(files.read, source), undefined, connect))
        : urlOf
          ? new URL(urlOf(source))
          : this.#withMemory(source, new Site((sent) => request(source, sent), source, connect));

    this.close();
    const page = new DrivenPage(site, holderUrl);
    const opened = { source, tab: page.tab, files: typeof source === 'string' ? files : undefined };
    this.#open = { ...opened, page, visit };
    void page.tab.open(path);
    this.#host.onOpen(opened);
  }

  /** A page that is opened again finds its cookies and storage, as in any browser. */
  #withMemory(key: number | string, site: Site): Site {
    const last = this.#sites.get(key);
    for (const [name, value] of last?.cookies ?? []) site.cookies.set(name, value);
    Object.assign(site.storage, last?.storage);
    this.#sites.set(key, site);
    return site;
  }

  async #read(path: string): Promise<Uint8Array | undefined> {
    // A page that asks for "//tmp/x" must stay in the project.
    const found = path.startsWith('/') ? undefined : await this.#host.follow(path).catch(() => undefined);
    if (found?.node?.kind !== 'file' || /^\/|(^|\/)\./.test(found.path)) return undefined;
    const denies = ({ read, command, path: pattern }: DenyRule): boolean =>
      read && !command && !!pattern && [path, found.path].some(pathMatcher(pattern, 'any'));
    return this.#denyRules.some(denies) ? undefined : found.node.bytes;
  }
}
