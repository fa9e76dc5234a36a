import type { Entry } from '../../harness/log/entry';
import { historyOf, lastOf } from '../../harness/log/tree';
import { DEFAULT_SETTINGS } from '../../harness/settings';
import type { SessionRecord, Store } from '../../store/store';
import { IDLE, type SessionState } from '../session';

/** Enough to fill the screen. The rest of a long session is read after that has been shown. */
const FIRST_ENTRIES = 100;

/** The page's copy of a session's state. */
export class SessionView {
  #state: SessionState;
  readonly #store: Store;
  readonly #listeners = new Set<(state: SessionState) => void>();
  /** Settles when every entry has been read. */
  #loaded: Promise<void> = Promise.resolve();

  private constructor(store: Store, record: SessionRecord) {
    this.#store = store;
    const role = record.parent ? 'follower' : 'writer';
    this.#state = {
      ...IDLE,
      record,
      role,
      entries: [],
      history: [],
      complete: false,
      settings: DEFAULT_SETTINGS,
    };
  }

  static async open(store: Store, id: string): Promise<SessionView> {
    const [record, newest] = await Promise.all([store.getSession(id), store.readEntries(id, -FIRST_ENTRIES)]);
    if (!record) throw new Error('This browser has no such session. It may have been deleted.');
    const view = new SessionView(store, record);
    const complete = newest.length < FIRST_ENTRIES;
    view.#show(newest, { complete });
    if (!complete) {
      const shown = new Promise((resolve) => setTimeout(resolve, 50));
      view.#loaded = shown.then(async () => view.#show(await store.readEntries(id), { complete: true }));
    }
    return view;
  }

  get state(): SessionState {
    return this.#state;
  }

  subscribe(listener: (state: SessionState) => void): () => void {
    this.#listeners.add(listener);
    listener(this.#state);
    return () => this.#listeners.delete(listener);
  }

  set(change: Partial<SessionState>): void {
    this.#state = { ...this.#state, ...change };
    for (const listener of this.#listeners) listener(this.#state);
  }

  /** Takes entries that begin at `position` in the stored order. Those already here are skipped. */
  add(position: number, entries: Entry[], change: Partial<SessionState> = {}): void {
    const fresh = entries.slice(Math.max(0, this.#state.entries.length - position));
    if (fresh.length === 0) return this.set(change);
    const { history } = this.#state;
    const continues = fresh.every(
      (entry, index) => entry.parent === (fresh[index - 1] ?? history.at(-1))?.id,
    );
    if (!continues) return this.#show([...this.#state.entries, ...fresh], change);
    const settings = lastOf(fresh, 'config')?.settings ?? this.#state.settings;
    this.set({
      ...change,
      entries: this.#state.entries.concat(fresh),
      history: history.concat(fresh),
      settings,
    });
  }

  /** Reads the entries that another tab has stored. */
  async catchUp(): Promise<void> {
    await this.#loaded;
    const position = this.#state.entries.length;
    const entries = await this.#store.readEntries(this.#state.record.id, position);
    if (entries.length > 0) this.add(position, entries);
  }

  async rereadRecord(): Promise<void> {
    const record = await this.#store.getSession(this.#state.record.id);
    if (record) this.set({ record });
  }

  #show(entries: Entry[], change: Partial<SessionState>): void {
    const history = historyOf(entries);
    this.set({
      ...change,
      entries,
      history,
      settings: lastOf(history, 'config')?.settings ?? DEFAULT_SETTINGS,
    });
  }
}
