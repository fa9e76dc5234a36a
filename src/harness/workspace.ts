import { mapFew } from '../../common/pace';
import { createQueue } from '../../common/queue';
import type { FileChange, Sandbox } from '../sandbox/sandbox';
import type { HashedBytes } from './log/blob';
import type { EntryOf, FileRecord } from './log/entry';
import { applyChanges, filesOf, isLayerPath, recordOf, sameRecord, type FileTable } from './log/files';
import { layerSummaryOf, type LayerChange } from './log/layer';
import type { Log } from './log/log';
import { lastOf } from './log/tree';
import { affectsProject, readProject } from './project';
import type { Project } from './project/project';

type Author = EntryOf<'checkpoint'>['by'];
type Marks = Pick<EntryOf<'checkpoint'>, 'admitted'>;

/** Changes made outside a tool call, or during a long one, are recorded this soon. */
const CHECKPOINT_DELAY_MS = 250;

/** A sandbox's files, kept in step with the log: each change there becomes a checkpoint here. */
export class Workspace {
  readonly sandbox: Sandbox;
  /** Files that the project has and the sandbox is not given, as they may be secrets. The host keeps it up to date. */
  withheld: readonly string[] = [];
  readonly #log: Log;
  readonly #onLayer: (changes: LayerChange[]) => void;
  readonly #files: FileTable;
  readonly #inTurn = createQueue();
  #agentCalls = 0;
  #closed = false;
  #project: Promise<Project> | undefined;
  #pending: ReturnType<typeof setTimeout> | undefined;

  /** The sandbox must already hold the files of the log's present branch. */
  constructor(sandbox: Sandbox, log: Log, onLayer: (changes: LayerChange[]) => void = () => {}) {
    this.sandbox = sandbox;
    this.#log = log;
    this.#onLayer = onLayer;
    this.#files = filesOf(log.history);
  }

  /** For a sandbox that already has files. They are recorded as the project came, or as the user's changes to it. */
  static async open(sandbox: Sandbox, log: Log): Promise<Workspace> {
    const workspace = new Workspace(sandbox, log);
    await sandbox.files.takeChanges();
    const listed = (await sandbox.files.list('')).map(({ path }) => path);
    const found = await mapFew([...new Set([...workspace.files.keys(), ...listed])], async (path) => ({
      path,
      node: (await sandbox.files.read(path)) ?? null,
    }));
    workspace.#append(lastOf(log.history, 'checkpoint') ? 'user' : 'import', found);
    return workspace;
  }

  /** What the project's own files say. It is the same object until one of them changes. */
  project(): Promise<Project> {
    if (this.#project) return this.#project;
    const paths = [...this.#files].flatMap(([path, { kind }]) => (kind === 'folder' ? [] : [path]));
    this.#project = readProject(this.sandbox.files, paths, this.sandbox.info.runtime);
    this.#project.catch(() => (this.#project = undefined));
    return this.#project;
  }

  /** From now on, records each change soon after it happens. */
  watch(onError: (error: unknown) => void): Promise<void> {
    return this.sandbox.files.watch(() => {
      this.#pending ??= setTimeout(() => this.catchUp().catch(onError), CHECKPOINT_DELAY_MS);
    });
  }

  /** A checkpoint, if the watched sandbox has reported a change. */
  async catchUp(): Promise<void> {
    if (this.#pending === undefined) return;
    clearTimeout(this.#pending);
    this.#pending = undefined;
    await this.checkpoint();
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
  edit(changes: FileChange[], marks?: Marks): Promise<void> {
    void this.checkpoint().catch(() => {});
    return this.#inTurn(async () => {
      await this.sandbox.files.apply(changes);
      await this.#record('user', marks);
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

  async #record(by: Author, marks?: Marks): Promise<void> {
    if (this.#closed) return;
    const touched = await this.sandbox.files.takeChanges();
    // The terminal is the user's, whatever the agent has running meanwhile.
    const typed = by === 'agent' ? touched.filter(({ byTerminal }) => byTerminal) : [];
    this.#append('user', typed);
    this.#append(by, typed.length > 0 ? touched.filter(({ byTerminal }) => !byTerminal) : touched, marks);
  }

  #append(by: Author, touched: FileChange[], marks?: Marks): void {
    const layer = touched.filter(({ path, node }) => isLayerPath(path) || this.#removesFolder(path, node));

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
    if (changes.length + layer.length === 0) return;
    applyChanges(this.#files, changes);
    if (changes.some(({ path }) => affectsProject(path))) this.#project = undefined;
    const { id: checkpoint } = this.#log.append(
      { type: 'checkpoint', by, ...layerSummaryOf(layer), changes, ...marks },
      changes.flatMap(({ path }) => contents.get(path) ?? []),
    );
    if (layer.length > 0)
      this.#onLayer(
        layer.map(({ path, node }) => ({ path, node: isLayerPath(path) ? node : null, checkpoint })),
      );
  }

  #removesFolder(path: string, node: FileChange['node']): boolean {
    return this.#files.get(path)?.kind === 'folder' && node?.kind !== 'folder';
  }
}
