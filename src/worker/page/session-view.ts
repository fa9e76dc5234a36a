import { Observable } from '../../../common/observable';
import type { Entry } from '../../harness/log/entry';
import { historyOf, lastOf } from '../../harness/log/tree';
import { DEFAULT_SETTINGS } from '../../harness/settings';
import type { SessionRecord, Store } from '../../store/store';
import { IDLE, type SessionState } from '../session';

/** Enough to fill the screen. The rest of a long session is read after that has been shown. */
const FIRST_ENTRIES = 100;

/** The page's copy of a session's state. */
export class SessionView extends Observable<SessionState> {
  readonly #store: Store;
  /** Settles when every entry has been read. */
  #loaded: Promise<void> = Promise.resolve();

  private constructor(store: Store, record: SessionRecord) {
    const role = record.parent ? 'follower' : 'writer';
    super({ ...IDLE, record, role, entries: [], history: [], complete: false, settings: DEFAULT_SETTINGS });
    this.#store = store;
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

  override set(change: Partial<SessionState>): void {
    super.set({ ...this.value, ...change });
  }

  /** Takes entries that begin at `position` in the stored order. Those already here are skipped. */
  add(position: number, entries: Entry[], change: Partial<SessionState> = {}): void {
    const fresh = entries.slice(Math.max(0, this.value.entries.length - position));
    if (fresh.length === 0) return this.set(change);
    const { history } = this.value;
    const continues = fresh.every(
      (entry, index) => entry.parent === (fresh[index - 1] ?? history.at(-1))?.id,
    );
    if (!continues) return this.#show([...this.value.entries, ...fresh], change);
    const settings = lastOf(fresh, 'config')?.settings ?? this.value.settings;
    this.set({
      ...change,
      entries: this.value.entries.concat(fresh),
      history: history.concat(fresh),
      settings,
    });
  }

  /** Reads the entries that another tab has stored. */
  async catchUp(): Promise<void> {
    await this.#loaded;
    const position = this.value.entries.length;
    const entries = await this.#store.readEntries(this.value.record.id, position);
    if (entries.length > 0) this.add(position, entries);
  }

  async rereadRecord(): Promise<void> {
    const record = await this.#store.getSession(this.value.record.id);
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
