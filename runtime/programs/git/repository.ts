import * as git from 'isomorphic-git';
import type { Call } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { isFolder, orMissing, readTextIfThere, writeWithFolders } from '../../shell/files.ts';
import type { ShellFs } from '../../shell/host.ts';
import { ancestorsOf, joinPath, relativePath } from '../../shell/paths.ts';
import { encode } from '../../shell/text.ts';
import { parseDate } from '../coreutils/date.ts';
import { Hidden, WITHHELD } from './hidden.ts';
import {
  type IndexEntry,
  type IndexFlags,
  parseIndex,
  serializeIndex,
  type Snapshot,
  stagedIn,
} from './index-file.ts';
import { nodeStyle } from './library.ts';
import { OWN_FILES } from './own-files.ts';

export type Commit = git.CommitObject & { oid: string };
export type Person = Commit['author'];

export interface Store {
  fs: git.PromiseFsClient;
  gitdir: string;
  cache: object;
}

/** A git command that needs a repository. `args` follow its name. */
export type Subcommand = (repo: Repository, args: string[]) => Promise<void>;

export const fatal = (message: string): Failure => new Failure(`fatal: ${message}`, 128);
export const short = (oid: string): string => oid.slice(0, 7);
export const subjectOf = ({ message }: Commit): string =>
  message
    .trim()
    .split(/\n\s*\n/)[0]
    ?.replaceAll('\n', ' ') ?? '';

function storeAt(fs: ShellFs, gitdir: string): Store {
  return { fs: nodeStyle(fs), gitdir, cache: {} };
}

export const globalStore = (call: Call): Store => storeAt(call.fs, `${call.env.HOME ?? ''}/.config/git`);

/** The objects, refs, index and settings of one repository, for the length of one command. */
export class Repository {
  readonly call: Call;
  readonly fs: ShellFs;
  readonly root: string;
  /** The way from the top to the current folder. */
  readonly prefix: string;
  readonly store: Store;
  /** Contents that were hashed or merged, but not stored. */
  readonly unsaved = new Map<string, Uint8Array>();
  readonly hidden: Hidden = new Hidden(this);
  readonly #overrides: Map<string, string>;
  readonly #trees = new Map<string, Snapshot>();
  #flags: Map<string, IndexFlags> | undefined;

  constructor(call: Call, root: string, overrides: Map<string, string>) {
    this.call = call;
    this.fs = call.fs;
    this.root = root;
    this.prefix = relativePath(root, call.cwd);
    this.store = storeAt(call.fs, joinPath(root, '.git'));
    this.#overrides = overrides;
  }

  static async find(call: Call, overrides: Map<string, string>): Promise<Repository | undefined> {
    for (const root of ancestorsOf(call.cwd)) {
      if (await isFolder(call.fs, joinPath(root, '.git'))) return new Repository(call, root, overrides);
    }
    return undefined;
  }

  async config(path: string): Promise<string | undefined> {
    const value: unknown =
      this.#overrides.get(path.toLowerCase()) ??
      (await git.getConfig({ ...this.store, path })) ??
      (await git.getConfig({ ...globalStore(this.call), path }));
    return value === undefined ? undefined : String(value);
  }

  /** Where real git would ask who you are, this one signs with a name that is plainly nobody's. */
  async person(role: 'AUTHOR' | 'COMMITTER'): Promise<Person> {
    const given = (field: string): string | undefined => this.call.env[`GIT_${role}_${field}`];
    const [, seconds, sign, hours = '0', minutes = '0'] =
      /^@?(\d+) ([-+])(\d\d)(\d\d)$/.exec(given('DATE') ?? '') ?? [];
    const east = (Number(hours) * 60 + Number(minutes)) * (sign === '-' ? -1 : 1);
    return {
      name: given('NAME') ?? (await this.config('user.name')) ?? 'Tabwright',
      email: given('EMAIL') ?? (await this.config('user.email')) ?? 'user@tabwright.invalid',
      timestamp: Number(
        seconds ?? Math.floor(parseDate(given('DATE') ?? 'now', new Date()).getTime() / 1000),
      ),
      timezoneOffset: 0 - east,
    };
  }

  /** Undefined when HEAD is detached. */
  async branch(): Promise<string | undefined> {
    return /^ref: refs\/heads\/(.*)/.exec(
      (await readTextIfThere(this.fs, `${this.store.gitdir}/HEAD`)) ?? '',
    )?.[1];
  }

  ref(ref: string): Promise<string | undefined> {
    return orMissing(git.resolveRef({ ...this.store, ref }));
  }

  async setRef(ref: string, value: string): Promise<void> {
    await this.#noteStart();
    await git.writeRef({ ...this.store, ref, value, force: true, symbolic: value.startsWith('refs/') });
  }

  async #noteStart(): Promise<void> {
    const path = `${this.store.gitdir}/${OWN_FILES.start}`;
    if (await orMissing(this.fs.stat(path))) return;
    await writeWithFolders(this.fs, path, encode((await this.ref('HEAD')) ?? ''));
  }

  /** Moves the current branch, or a detached HEAD. */
  async advance(oid: string): Promise<void> {
    const branch = await this.branch();
    await this.setRef(branch ? `refs/heads/${branch}` : 'HEAD', oid);
  }

  /** Short names, with what each points at. */
  async refsUnder(kind: 'heads' | 'tags' | 'remotes'): Promise<[name: string, oid: string][]> {
    const refs: [string, string][] = [];
    for (const name of await git.listRefs({ ...this.store, filepath: `refs/${kind}` })) {
      const oid = await this.ref(`refs/${kind}/${name}`);
      if (oid && !name.endsWith('^{}')) refs.push([name, (await orMissing(this.commit(oid)))?.oid ?? oid]);
    }
    return refs;
  }

  async commit(oid: string): Promise<Commit> {
    const found = await git.readCommit({ ...this.store, oid });
    const cutOff = (await readTextIfThere(this.fs, `${this.store.gitdir}/shallow`))?.includes(found.oid);
    return { ...found.commit, parent: cutOff ? [] : found.commit.parent, oid: found.oid };
  }

  async writeCommit(files: Snapshot, parent: string[], message: string, author?: Person): Promise<Commit> {
    const commit = {
      tree: await this.#writeTree(stagedIn(files)),
      parent,
      message,
      author: author ?? (await this.person('AUTHOR')),
      committer: await this.person('COMMITTER'),
    };
    const oid = await git.writeCommit({ ...this.store, commit });
    await this.#noteStart();
    await this.fs.appendFile(`${this.store.gitdir}/${OWN_FILES.commits}`, encode(`${oid}\n`));
    return { ...commit, oid };
  }

  async #writeTree(files: Snapshot): Promise<string> {
    const folders = new Map<string, Snapshot>();
    const tree: git.TreeEntry[] = [];
    for (const [path, blob] of files) {
      const [name = '', ...rest] = path.split('/');
      if (rest.length > 0) folders.set(name, (folders.get(name) ?? new Map()).set(rest.join('/'), blob));
      else
        tree.push({
          path,
          oid: blob.oid,
          mode: blob.mode.toString(8),
          type: blob.mode === 0o160000 ? 'commit' : 'blob',
        });
    }
    for (const [path, inner] of folders)
      tree.push({ path, oid: await this.#writeTree(inner), mode: '040000', type: 'tree' });
    await this.#save(tree.map(({ oid }) => oid));
    return git.writeTree({ ...this.store, tree });
  }

  /** The files of a commit or a tree. None, for no commit. */
  async files(oid: string | undefined): Promise<Snapshot> {
    if (oid === undefined) return new Map();
    let files = this.#trees.get(oid);
    if (!files) {
      files = new Map();
      for (const entry of (await git.readTree({ ...this.store, oid })).tree) {
        if (/^(\.\.?|\.git)$|[/\\]/i.test(entry.path))
          throw fatal(`invalid path '${entry.path}' in tree ${oid}`);
        if (entry.type !== 'tree') files.set(entry.path, { oid: entry.oid, mode: parseInt(entry.mode, 8) });
        else for (const [path, blob] of await this.files(entry.oid)) files.set(`${entry.path}/${path}`, blob);
      }
      this.#trees.set(oid, files);
    }
    return new Map(files);
  }

  async headFiles(): Promise<Snapshot> {
    return this.files(await this.ref('HEAD'));
  }

  async contents(oid: string | undefined): Promise<Uint8Array> {
    if (oid === undefined) return new Uint8Array();
    if (!this.unsaved.has(oid) && (await this.hidden.isWithheld(oid)))
      throw fatal(`cannot read ${short(oid)}: ${WITHHELD}`);
    return this.unsaved.get(oid) ?? (await git.readBlob({ ...this.store, oid })).blob;
  }

  async #save(oids: string[]): Promise<void> {
    for (const oid of oids) {
      const blob = this.unsaved.get(oid);
      if (blob) await git.writeBlob({ ...this.store, blob });
      this.unsaved.delete(oid);
    }
  }

  async #indexEntries(): Promise<IndexEntry[]> {
    const read = (name: string): Promise<Uint8Array | undefined> =>
      orMissing(this.fs.readFileBuffer(`${this.store.gitdir}/${name}`));
    const bytes = await read('index');
    const entries: IndexEntry[] = [];
    for (const entry of bytes ? await parseIndex(bytes, read) : []) {
      if (!entry.path.endsWith('/')) entries.push(entry);
      else
        for (const [path, blob] of await this.files(entry.blob.oid))
          entries.push({ ...entry, path: entry.path + path, blob });
    }
    this.#flags ??= new Map(entries.map(({ path, flags }) => [path, flags]));
    return entries;
  }

  async index(): Promise<Snapshot> {
    const entries = await this.#indexEntries();
    const unmerged = entries.find((entry) => entry.unmerged)?.path;
    if (unmerged)
      throw fatal(
        `${unmerged} is in the middle of a merge, which this git cannot finish; git reset starts over`,
      );
    return new Map(entries.map(({ path, blob }) => [path, blob]));
  }

  /** Flags belong to a path, whatever is staged there. `writeIndex` stores any change to them. */
  async indexFlags(): Promise<Map<string, IndexFlags>> {
    if (!this.#flags) await orMissing(this.#indexEntries());
    return (this.#flags ??= new Map());
  }

  async writeIndex(index: Snapshot): Promise<void> {
    await this.#save(Array.from(index.values(), ({ oid }) => oid));
    await this.fs.writeFile(`${this.store.gitdir}/index`, serializeIndex(index, await this.indexFlags()));
  }
}
