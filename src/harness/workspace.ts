import type { FileChange, Sandbox } from '../sandbox/sandbox';
import type { HashedBytes } from './log/blob';
import type { EntryOf, FileRecord } from './log/entry';
import { applyChanges, filesOf, isLayerPath, recordOf, sameRecord, type FileTable } from './log/files';
import type { Log } from './log/log';

type Author = EntryOf<'checkpoint'>['by'];

/** A sandbox's files, kept in step with the log: each change there becomes a checkpoint here. */
export class Workspace {
  readonly sandbox: Sandbox;
  readonly #log: Log;
  readonly #onLayer: (changes: FileChange[]) => void;
  readonly #files: FileTable;
  #agentCalls = 0;
  #closed = false;
  #queue: Promise<unknown> = Promise.resolve();

  /** The sandbox must already hold the files of the log's present branch. */
  constructor(sandbox: Sandbox, log: Log, onLayer: (changes: FileChange[]) => void = () => {}) {
    this.sandbox = sandbox;
    this.#log = log;
    this.#onLayer = onLayer;
    this.#files = filesOf(log.history);
  }

  /** As of the last checkpoint. */
  get files(): ReadonlyMap<string, FileRecord> {
    return this.#files;
  }

  /** The top-level names as the project came. They are for the prompt, which should not change with each file. */
  get importedNames(): string[] {
    const imported = this.#log.history.find((entry) => entry.type === 'checkpoint');
    return (imported?.changes ?? [])
      .filter(({ path }) => !path.includes('/') && !path.startsWith('.'))
      .map(({ path, record }) => (record?.kind === 'folder' ? `${path}/` : path));
  }

  /** Records what has changed. While nothing of the agent's is running, that is the user's doing. */
  checkpoint(): Promise<void> {
    const by = this.#agentCalls > 0 ? 'agent' : 'user';
    return this.#inTurn(() => this.#record(by));
  }

  async asAgent<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#agentCalls++;
    try {
      return await work();
    } finally {
      const recorded = this.checkpoint();
      this.#agentCalls--;
      await recorded;
    }
  }

  /** The user's own edits, told apart from those of a call that may be running. */
  edit(changes: FileChange[]): Promise<void> {
    void this.checkpoint().catch(() => {});
    return this.#inTurn(async () => {
      await this.sandbox.files.apply(changes);
      await this.#record('user');
    });
  }

  /** A last checkpoint. After it the sandbox may hold another branch's files, which must not be recorded here. */
  async close(): Promise<void> {
    await this.checkpoint().finally(() => (this.#closed = true));
  }

  /** The hashes that a file has had since the user last changed it. Empty if they never did. */
  versionsSinceUserEdit(path: string): string[] {
    const versions: string[] = [];
    for (const entry of this.#log.history.toReversed()) {
      if (entry.type !== 'checkpoint') continue;
      const change = entry.changes.find((change) => change.path === path);
      if (!change) continue;
      if (change.record?.kind !== 'file') break;
      versions.push(change.record.hash);
      if (entry.by === 'user') return versions;
    }
    return [];
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  async #record(by: Author): Promise<void> {
    if (this.#closed) return;
    const touched = await this.sandbox.files.takeChanges();
    const layer = touched.filter(({ path, node }) => isLayerPath(path) || this.#removesFolder(path, node));
    if (layer.length > 0)
      this.#onLayer(layer.map(({ path, node }) => ({ path, node: isLayerPath(path) ? node : null })));

    const next = new Map<string, FileRecord | null>();
    const contents = new Map<string, HashedBytes>();
    for (const { path, node } of touched) {
      if (isLayerPath(path)) continue;
      if (this.#removesFolder(path, node)) {
        for (const below of this.#files.keys()) if (below.startsWith(`${path}/`)) next.set(below, null);
      }
      const { record = null, blob } = node ? recordOf(node) : {};
      next.set(path, record);
      if (blob) contents.set(path, blob);
    }

    const changes = [...next]
      .filter(([path, record]) => !sameRecord(this.#files.get(path), record ?? undefined))
      .map(([path, record]) => ({ path, record }));
    if (changes.length === 0) return;
    applyChanges(this.#files, changes);
    this.#log.append(
      { type: 'checkpoint', by, changes },
      changes.flatMap(({ path }) => contents.get(path) ?? []),
    );
  }

  #removesFolder(path: string, node: FileChange['node']): boolean {
    return this.#files.get(path)?.kind === 'folder' && node?.kind !== 'folder';
  }
}
