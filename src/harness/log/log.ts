import { readBlobText, type HashedBytes, type ReadBlob } from './blob';
import type { Draft, Entry, EntryOf, History } from './entry';
import { randomId } from '../../../common/id';
import { historyOf } from './tree';

/** Hears of each entry, with the blobs that it brings. One that stores them returns the write's promise. */
export type Subscriber = (entry: Entry, blobs: HashedBytes[]) => void | Promise<void>;

/** A session: a tree of entries that only ever grows. All else is computed from it. */
export class Log {
  readonly #entries: Entry[];
  #history: Entry[];
  readonly #subscribers = new Map<Subscriber, (() => unknown) | undefined>();
  /** Blobs that no subscriber has finished storing. With no subscriber that stores, all of them. */
  readonly #blobs = new Map<string, Uint8Array>();
  readonly #readStored: ReadBlob | undefined;
  #writes: Promise<unknown> = Promise.resolve();

  constructor(entries: readonly Entry[] = [], readStored?: ReadBlob) {
    this.#entries = [...entries];
    this.#history = historyOf(entries);
    this.#readStored = readStored;
  }

  /** Every entry of every branch, oldest first. */
  get entries(): readonly Entry[] {
    return this.#entries;
  }

  /** The present branch. It is the same growing array until a rewind, so readers can pick up where they left. */
  get history(): History {
    return this.#history;
  }

  append<Type extends Entry['type']>(
    draft: Draft<Type> & { type: Type },
    blobs: HashedBytes[] = [],
  ): EntryOf<Type> {
    const head = { id: randomId(), parent: this.#history.at(-1)?.id ?? null, time: Date.now() };
    const entry = { ...head, ...draft } as unknown as EntryOf<Type>;
    this.#entries.push(entry);
    this.#history.push(entry);
    for (const { hash, bytes } of blobs) this.#blobs.set(hash, bytes);

    const writes = [...this.#subscribers.keys()].map((subscriber) => subscriber(entry, blobs));
    this.#writes = Promise.all([this.#writes, ...writes]).then(() => {
      if (this.#readStored) for (const { hash } of blobs) this.#blobs.delete(hash);
    });
    // A failed write is reported by `stored`, to whoever is about to act on it.
    this.#writes.catch(() => {});
    return entry;
  }

  /** Goes on from an earlier entry, or from another branch. What is left behind stays in the log. */
  rewind(to: string): void {
    const history = historyOf(this.#entries, to);
    const from = this.#history.at(-1);
    if (!from || history.length === 0) throw new Error(`This session has no entry ${to}.`);
    const switched = this.#history[history.length - 1]?.id !== to;
    this.#history = history;
    this.append({ type: 'rewind', from: from.id, ...(switched && { switched }) });
  }

  /** A subscriber that holds its writes back to gather them gives `flush`, which is called when someone waits. */
  subscribe(subscriber: Subscriber, flush?: () => unknown): () => void {
    this.#subscribers.set(subscriber, flush);
    return () => this.#subscribers.delete(subscriber);
  }

  /** Await this before any side effect. Once a write has failed it always rejects. */
  async stored(): Promise<void> {
    for (const flush of this.#subscribers.values()) flush?.();
    await this.#writes;
  }

  readonly readBlob: ReadBlob = async (hash) => this.#blobs.get(hash) ?? this.#readStored?.(hash);

  readText(hash: string): Promise<string> {
    return readBlobText(this.readBlob, hash);
  }
}
