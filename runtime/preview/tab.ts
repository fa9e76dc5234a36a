import * as z from 'zod';
import { messageOf } from '../../common/errors';
import type { Calls } from '../../common/rpc';
import type { PortRequest } from '../contract';
import type { ConsoleMessage } from './actions';
import { HOLDER_URL } from './containment';
import { openFrame } from './open-frame';
import { openUrlFrame } from './open-url-frame';
import type { Frame, FrameEvents } from './page-link';
import { get, SITE_ORIGIN, type ConsoleLevel, type Move, type PageApi } from './protocol';
import type { Site } from './site';
import { SourcePlaces } from './source-places';
import { Viewport } from './viewport';

export interface ConsoleEntry extends ConsoleMessage {
  id: number;
  /** How many times it came. */
  count: number;
  /** It has not come since the page's code was last edited. */
  outdated?: boolean;
}

export interface TabState {
  path: string;
  canGoBack: boolean;
  /** Why there is no page. */
  error?: string;
  /** What the page has logged, and what has gone wrong in it. */
  console: ConsoleEntry[];
}

export interface TabOptions {
  /** Where preview.html is. By default, beside the page. */
  holderUrl?: string;
  /** Given by an agent that drives the tab. It hears each message, even of a page that is gone at once. */
  onMessage?(message: ConsoleMessage): void;
}

interface HistoryEntry {
  /** What a reload sends. */
  request: PortRequest;
  /** The page that it was seen in. Going to another entry of the page on show loads nothing. */
  frame?: Frame;
}

const MAX_HISTORY = 100;
const MAX_CONSOLE_ENTRIES = 200;

/** A browser tab on one site: its history, the page on show, and that page's console. It draws only the page. */
export class Tab {
  readonly viewport = new Viewport(() => void this.#load(get(this.state.path), 'replace'));
  /** When the page on show was asked for. */
  loadedAt = 0;
  readonly #source: Site | URL;
  readonly #options: TabOptions;
  readonly #listeners = new Set<(state: TabState) => void>();
  #history: HistoryEntry[] = [];
  #index = -1;
  #frame: Frame | undefined;
  #loading: PortRequest | undefined;
  #error: string | undefined;
  #console: ConsoleEntry[] = [];
  #lastId = 0;
  #places: SourcePlaces | undefined;
  #held: Promise<unknown> | undefined;
  #reporting: Promise<void> = Promise.resolve();

  /** `source` is a site to show in the closed frame, or the address of a WebContainer server. */
  constructor(source: Site | URL, options: TabOptions = {}) {
    this.#source = source;
    this.#options = options;
  }

  get state(): TabState {
    const path = this.#history[this.#index]?.request.path ?? '/';
    return { path, canGoBack: this.#index > 0, error: this.#error, console: this.#console };
  }

  /** Calls back at once and on each change, as a Svelte store does. */
  subscribe(listener: (state: TabState) => void): () => void {
    this.#listeners.add(listener);
    listener(this.state);
    return () => void this.#listeners.delete(listener);
  }

  /** Moves the page into `stage`, which it fills. Gives the function that puts it out of sight again. */
  show(stage: HTMLElement): () => void {
    return this.viewport.show(stage, this.#driven);
  }

  /** Whether the next page has been asked for, and has not come. */
  get loading(): boolean {
    return this.#loading !== undefined;
  }

  /** The way into the document on show. */
  get page(): Calls<PageApi> | undefined {
    return this.#frame?.page;
  }

  open(path: string): Promise<void> {
    return this.#load(get(path), 'push');
  }

  /** Through the history. Like a browser, 0 reloads, and sends a form again if that is what got the page. */
  async go(steps: number): Promise<void> {
    const entry = this.#history[this.#index + steps];
    if (!entry) return;
    this.#index += steps;
    const { request, frame } = entry;
    if (steps === 0) return this.#load({ ...request }, 'replace');
    if (!frame || frame !== this.#frame) return this.#load(get(request.path), 'replace');
    frame.traversed(steps, request.path);
    this.#changed();
  }

  /** Keeps the page until it has answered, so that a click on a link is not cut off by its own navigation. */
  keepingPage<Answer>(answer: Promise<Answer>): Promise<Answer> {
    this.#held = answer.catch(() => {});
    return answer;
  }

  /** A reload that nobody asked for, so it never sends a form again. */
  async refresh(): Promise<void> {
    if (this.#history[this.#index]?.request.method === 'GET') await this.go(0);
  }

  /** Whether the page listens to its server, as a dev server's does to hear of edits. */
  get live(): boolean {
    return this.#frame?.live() ?? false;
  }

  /** Where in the project's source a stack of this page begins, such as `src/App.jsx:12`. */
  async locate(stack: string): Promise<string | undefined> {
    return this.#places?.locate(stack);
  }

  /** Waits until each message that has come is in the console. Finding its place takes a moment. */
  reported(): Promise<void> {
    return this.#reporting;
  }

  /** For an edit that loads no new page. It may have mended what has gone wrong so far. */
  outdateConsole(): void {
    this.#console = this.#console.map((entry) => ({ ...entry, outdated: true }));
    this.#changed();
  }

  clearConsole(): void {
    this.#console = [];
    this.#changed();
  }

  /** Ends the page, and says why there is none. */
  fail(reason: string): void {
    this.#endPage(reason);
    this.#changed();
  }

  close(): void {
    this.#endPage('The page was closed.');
    this.viewport.remove();
  }

  get #driven(): boolean {
    return this.#options.onMessage !== undefined;
  }

  #endPage(error?: string): void {
    this.#loading = undefined;
    this.#frame?.close();
    this.#frame = undefined;
    this.#error = error;
  }

  async #load(request: PortRequest, how: Move): Promise<void> {
    const source = this.#source;
    this.#loading = request;
    this.loadedAt = Date.now();
    const page = source instanceof URL ? undefined : await source.load(request).catch(messageOf);
    await this.#held;
    if (this.#loading !== request) return;
    this.#endPage(typeof page === 'string' ? page : undefined);
    this.#console = [];
    this.#places = new SourcePlaces((path) => this.#readScript(path));

    const [parent, driven] = [this.viewport.element, this.#driven];
    const events: FrameEvents = {
      navigate: (next, move) => void this.#load(next, move),
      moved: (path, move) => this.#record(get(path), move),
      go: (steps) => void this.go(steps),
      report: (text, level, stack) => this.#report(text, level, stack),
      failed: (reason) => this.fail(reason),
    };
    if (source instanceof URL) {
      this.#frame = openUrlFrame(parent, new URL(source.origin + request.path), events, driven);
    } else if (typeof page === 'object') {
      const { holderUrl = HOLDER_URL } = this.#options;
      this.#frame = openFrame(parent, source, page, events, { driven, holderUrl });
      request = page.method === 'GET' ? get(page.path) : { ...request, path: page.path };
      if (page.status >= 400) this.#report(`${page.method} ${page.path} failed: status ${page.status}`);
    }
    this.viewport.fit();
    const again = request.path === this.#history[this.#index]?.request.path;
    this.#record(request, again ? 'replace' : how);
  }

  async #readScript(path: string): Promise<string> {
    if (this.#source instanceof URL) return z.string().parse(await this.page?.readScript(path));
    const { body } = await this.#source.load({ method: 'GET', path, headers: [['accept', '*/*']] });
    return new TextDecoder().decode(body);
  }

  #record(request: PortRequest, how: Move): void {
    const entry = { request, frame: this.#frame };
    if (how === 'replace' && this.#index >= 0) this.#history[this.#index] = entry;
    else {
      this.#history = [...this.#history.slice(0, this.#index + 1), entry].slice(-MAX_HISTORY);
      this.#index = this.#history.length - 1;
    }
    this.#changed();
  }

  #report(raw: string, level: ConsoleLevel = 'error', stack = ''): void {
    const places = this.#places;
    const text = raw.replaceAll(this.#source instanceof URL ? this.#source.origin : SITE_ORIGIN, '');
    const located = places?.locate(stack).catch(() => undefined);
    this.#reporting = this.#reporting.then(async () => {
      const message = { level, text, source: await located };
      this.#options.onMessage?.(message);
      if (places === this.#places) this.#log(message);
    });
  }

  /** An error is listed once however often it comes. Other lines are counted only while they follow each other. */
  #log(message: ConsoleMessage): void {
    const { level, text, source } = message;
    const same = this.#console
      .slice(level === 'error' ? 0 : -1)
      .find((entry) => entry.level === level && entry.text === text && entry.source === source);
    this.#console = same
      ? this.#console.map((entry) =>
          entry === same ? { ...message, id: same.id, count: same.count + 1 } : entry,
        )
      : [...this.#console, { ...message, id: ++this.#lastId, count: 1 }].slice(-MAX_CONSOLE_ENTRIES);
    this.#changed();
  }

  #changed(): void {
    const { state } = this;
    for (const listener of this.#listeners) listener(state);
  }
}
