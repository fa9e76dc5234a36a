import { messageOf } from '../../common/errors';
import type { PortRequest } from '../contract';
import { openFrame, openUrlFrame, type Frame } from './open-frame';
import { get, type Move } from './protocol';
import type { Site } from './site';

export interface TabState {
  path: string;
  canGoBack: boolean;
  /** Why there is no page. */
  error?: string;
  /** What has gone wrong in the page. */
  problems: string[];
}

interface HistoryEntry {
  /** What a reload sends. */
  request: PortRequest;
  /** The page that it was seen in. Going to another entry of the page on show loads nothing. */
  frame?: Frame;
}

const MAX_HISTORY = 100;
const MAX_PROBLEMS = 20;

/** A browser tab on one site: its history, the page on show, and that page's problems. It draws only the page. */
export class Tab {
  readonly #parent: HTMLElement;
  readonly #source: Site | URL;
  readonly #onChange: (state: TabState) => void;
  #history: HistoryEntry[] = [];
  #index = -1;
  #frame: Frame | undefined;
  #loading: PortRequest | undefined;
  #error: string | undefined;
  #problems: string[] = [];

  /** `source` is a site to show in the closed frame, or the address of a WebContainer server. */
  constructor(parent: HTMLElement, source: Site | URL, onChange: (state: TabState) => void) {
    this.#parent = parent;
    this.#source = source;
    this.#onChange = onChange;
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

  /** A reload that nobody asked for, so it never sends a form again. */
  async refresh(): Promise<void> {
    if (this.#history[this.#index]?.request.method === 'GET') await this.go(0);
  }

  /** Whether the page listens to its server, as a dev server's does to hear of edits. */
  get live(): boolean {
    return this.#frame?.live() ?? false;
  }

  clearProblems(): void {
    this.#problems = [];
    this.#changed();
  }

  close(): void {
    this.#loading = undefined;
    this.#frame?.close();
    this.#frame = undefined;
  }

  async #load(request: PortRequest, how: Move): Promise<void> {
    const source = this.#source;
    this.#loading = request;
    const page = source instanceof URL ? undefined : await source.load(request).catch(messageOf);
    if (this.#loading !== request) return;
    this.close();
    this.#problems = [];
    this.#error = typeof page === 'string' ? page : undefined;

    if (source instanceof URL) this.#frame = openUrlFrame(this.#parent, source.origin + request.path);
    else if (typeof page === 'object') {
      this.#frame = openFrame(this.#parent, source, page, {
        navigate: (next, move) => void this.#load(next, move),
        moved: (path, move) => this.#record(get(path), move),
        go: (steps) => void this.go(steps),
        report: (problem) => this.#report(problem),
      });
      request = page.method === 'GET' ? get(page.path) : { ...request, path: page.path };
    }
    const again = request.path === this.#history[this.#index]?.request.path;
    this.#record(request, again ? 'replace' : how);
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

  #report(problem: string): void {
    if (this.#problems.length >= MAX_PROBLEMS || this.#problems.includes(problem)) return;
    this.#problems = [...this.#problems, problem];
    this.#changed();
  }

  #changed(): void {
    const path = this.#history[this.#index]?.request.path ?? '/';
    this.#onChange({ path, canGoBack: this.#index > 0, error: this.#error, problems: this.#problems });
  }
}
