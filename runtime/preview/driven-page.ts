import driver from 'virtual:preview-driver';
import * as z from 'zod';
import { messageOf } from '../../common/errors';
import { MAX_IMAGE_BYTES } from '../../common/images';
import type { Calls } from '../../common/rpc';
import {
  gestureIn,
  refIn,
  type ConsoleMessage,
  type DriverApi,
  type Interaction,
  type PageReport,
  type Screen,
} from './actions';
import { HANGS } from './page-link';
import type { PageApi } from './protocol';
import type { Site } from './site';
import { Tab } from './tab';
import { SCREENS } from './viewport';

type Page = Calls<PageApi & DriverApi>;
type Seen = Omit<PageReport, 'address'>;

const Outline = z.object({ title: z.string(), lines: z.array(z.string()) });
const Jpeg = z
  .instanceof(Uint8Array)
  .refine(
    (bytes) => bytes.length <= MAX_IMAGE_BYTES && bytes[0] === 0xff && bytes[1] === 0xd8,
    'It is no picture.',
  );

/** A dev server's first answer may wait for its bundling. */
const LOAD_LIMIT_MS = 30_000;
const REQUEST_LIMIT_MS = 10_000;
/** A page that hangs takes the embedded runtime with it, which notices a little later and restarts. */
const RESTART_MS = 2_000;
const POLL_MS = 25;
const MAX_MESSAGES = 200;

/** A tab that an agent acts on. It remembers what the agent has been shown, so that a report can tell what is new. */
export class DrivenPage {
  readonly tab: Tab;
  readonly #messages = new Map<string, PageReport['messages'][number]>();
  /** The documents that have the driver. */
  readonly #prepared = new WeakSet<object>();
  #shown: { page: Page; path: string; lines: string[] } | undefined;

  constructor(source: Site | URL, holderUrl?: string) {
    this.tab = new Tab(source, { holderUrl, onMessage: (message) => this.#hear(message) });
  }

  /** The page once it has come to rest. With a target, only that part of it. */
  async look(target?: string): Promise<Seen> {
    try {
      const { page, pending } = await this.#settled();
      const { title, lines } = Outline.parse(await page.outline(target));
      const before = this.#shown?.page === page ? this.#shown.lines : undefined;
      const { path } = this.tab.state;
      const moved = path !== this.#shown?.path;
      if (!target) this.#shown = { page, path, lines };
      return { title, outline: lines, before, moved, pending, messages: await this.#takeMessages() };
    } catch (error) {
      return this.#failed(error);
    }
  }

  async interact(interaction: Interaction): Promise<Seen> {
    let done: string;
    try {
      const { page } = await this.#settled();
      if (await this.#isStale(page, interaction.target)) {
        const failure = `The page has been loaded again, and ${interaction.target} is not what it was, so nothing was done.`;
        return { ...(await this.look()), failure };
      }
      const { action, text } = interaction;
      await page.answerWith(action === 'click' && text && !gestureIn(text) ? text : undefined);
      done = z.string().parse(await this.tab.keepingPage(page.interact(interaction)));
    } catch (error) {
      return this.#failed(error);
    }
    return { ...(await this.look()), done };
  }

  async photograph(screen: Screen): Promise<Seen> {
    const { width, height } = SCREENS[screen];
    try {
      const { default: camera } = await import('virtual:preview-camera');
      const { page, pending } = await this.#settled();
      await page.install(camera['camera.js']);
      const bytes = Jpeg.parse(await this.tab.viewport.at({ width, height }, () => page.photograph(width)));
      const done = `The picture shows the page at ${width} × ${height}.`;
      return {
        title: '',
        done,
        pending,
        picture: { bytes, mediaType: 'image/jpeg' },
        messages: await this.#takeMessages(),
      };
    } catch (error) {
      return this.#failed(error);
    }
  }

  /** Follows each navigation, until a page stays. */
  async #settled(): Promise<{ page: Page; pending: string[] }> {
    const { tab } = this;
    for (const start = Date.now(); Date.now() - start < LOAD_LIMIT_MS;) {
      const page = tab.loading ? undefined : (tab.page as Page | undefined);
      if (!tab.loading && tab.state.error) throw new Error(tab.state.error);
      if (!page) {
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        continue;
      }
      const stays = (): boolean => tab.page === page && !tab.loading;
      try {
        await page.ready();
        if (!this.#prepared.has(page)) await page.install(driver['main.js']);
        this.#prepared.add(page);
        const pending = z.array(z.string()).parse(await page.settle(REQUEST_LIMIT_MS));
        if (stays()) return { page, pending };
      } catch (error) {
        if (stays()) throw error;
      }
    }
    throw new Error(
      `No HTML page came to rest within ${LOAD_LIMIT_MS / 1000} seconds. Check the server's output.`,
    );
  }

  /** Refs start afresh in each document. One from the last still holds where its line is the same. */
  async #isStale(page: Page, target = ''): Promise<boolean> {
    const ref = refIn(target);
    if (!ref || this.#shown?.page === page) return false;
    const lineIn = (lines: string[] = []): string | undefined =>
      lines.find((line) => line.includes(`[${ref}]`))?.split(`[${ref}]`)[0];
    return lineIn(this.#shown?.lines) !== lineIn(Outline.parse(await page.outline()).lines);
  }

  async #failed(error: unknown): Promise<Seen> {
    const failure = this.tab.state.error ?? messageOf(error);
    if (failure === HANGS) await new Promise((resolve) => setTimeout(resolve, RESTART_MS));
    return { title: '', failure, pending: [], messages: await this.#takeMessages() };
  }

  #hear(message: ConsoleMessage): void {
    const key = JSON.stringify(message);
    this.#messages.set(key, { ...message, count: (this.#messages.get(key)?.count ?? 0) + 1 });
    if (this.#messages.size <= MAX_MESSAGES) return;
    // The first errors and the latest logs say the most.
    const [dropped = key] = [...this.#messages].find(([, { level }]) => level !== 'error') ?? [];
    this.#messages.delete(dropped);
  }

  async #takeMessages(): Promise<PageReport['messages']> {
    await this.tab.reported();
    const messages = [...this.#messages.values()];
    this.#messages.clear();
    return messages;
  }
}
