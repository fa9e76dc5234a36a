import type { FileChange, FileSource } from '../sandbox.ts';

/** What a crashed frame is filled from again: where the files came from, and the changes taken since. */
export class KnownFiles {
  readonly #source: FileSource;
  /** In the order that they happened. A path has two keys, as what it held may go before something new comes. */
  readonly #changes = new Map<string, FileChange>();

  constructor(source: FileSource) {
    this.#source = source;
  }

  static of(files: FileChange[]): KnownFiles {
    return new KnownFiles({
      async *batches() {
        yield files;
      },
    });
  }

  record(changes: FileChange[]): void {
    if (this.#source.followsChanges) return;
    for (const { path, node } of changes) {
      if (node?.kind !== 'folder') this.#add(`${path}/`, { path, node: null });
      if (node) this.#add(path, { path, node });
      else this.#changes.delete(path);
    }
  }

  async *batches(): AsyncGenerator<FileChange[]> {
    yield* this.#source.batches();
    yield [...this.#changes.values()];
  }

  #add(key: string, change: FileChange): void {
    this.#changes.delete(key);
    this.#changes.set(key, change);
  }
}
