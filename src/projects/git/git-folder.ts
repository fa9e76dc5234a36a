import { unzlibSync } from 'fflate';
import { toLatin1 } from '../../../common/bytes';
import { loosePath } from '../../../runtime/programs/git/own-files';
import { decode } from '../../../runtime/shell/text';
import type { FileChange } from '../../sandbox/sandbox';
import {
  OBJECT_TYPES,
  parseCommit,
  parseTree,
  type GitObject,
  type ObjectType,
  type TreeEntry,
} from '../../../runtime/programs/git/objects';
import { Pack } from './read-pack';

export const LOOSE_OBJECT = /^objects\/([\da-f]{2})\/([\da-f]{38})$/;

/** One repository's `.git`, read from files in memory. */
export class GitFolder {
  /** Where it lies in the project, such as `.git/`. */
  readonly prefix: string;
  /** Where its working tree lies: '' or a folder with a slash at the end. */
  readonly root: string;
  /** By their path inside it. */
  readonly files = new Map<string, Uint8Array>();
  #packs: Map<string, Pack> | undefined;

  constructor(prefix: string) {
    this.prefix = prefix;
    this.root = prefix.replace(/(?<=^|\/)\.git\/$/, '').replace(/(?<=^|\/)\.git\/modules\//, '');
  }

  text(path: string): string {
    return decode(this.files.get(path) ?? new Uint8Array());
  }

  lines(path: string): string[] {
    return this.text(path).split('\n').filter(Boolean);
  }

  /** By their path without the extension. To git, a pack that has no index is not there. */
  get packs(): Map<string, Pack> {
    if (this.#packs) return this.#packs;
    const packs = new Map<string, Pack>();
    for (const [path, bytes] of this.files) {
      const stem = /^(objects\/pack\/[^/]+)\.pack$/.exec(path)?.[1];
      const index = stem && this.files.get(`${stem}.idx`);
      if (stem && index) packs.set(stem, new Pack(bytes, index));
    }
    return (this.#packs = packs);
  }

  /** Every object, whether or not anything leads to it. */
  *objects(): Generator<{ oid: string; type?: ObjectType }> {
    for (const path of this.files.keys()) {
      const oid = LOOSE_OBJECT.exec(path)?.slice(1).join('');
      if (oid) yield { oid, type: this.read(oid)?.type };
    }
    for (const pack of this.packs.values())
      for (const entry of pack.entries.values()) yield { oid: entry.oid, type: pack.typeOf(entry) };
  }

  read(oid: string): GitObject | undefined {
    const loose = this.files.get(loosePath(oid));
    // A crash can leave an empty file where git was writing an object.
    if (loose?.length) {
      const bytes = unzlibSync(loose);
      const start = bytes.indexOf(0) + 1;
      const type = OBJECT_TYPES.find((name) => toLatin1(bytes.subarray(0, start)).startsWith(`${name} `));
      return type && { type, bytes: bytes.subarray(start) };
    }
    for (const pack of this.packs.values()) {
      const entry = pack.entries.get(oid);
      if (entry) return pack.read(entry);
    }
    return undefined;
  }

  commit(oid: string | undefined): ReturnType<typeof parseCommit> | undefined {
    const object = oid ? this.read(oid) : undefined;
    return object?.type === 'commit' ? parseCommit(object.bytes) : undefined;
  }

  /** Empty for a tree that is missing, as in a partial clone. */
  tree(oid: string | undefined): TreeEntry[] {
    const object = oid ? this.read(oid) : undefined;
    return object?.type === 'tree' ? parseTree(object.bytes) : [];
  }

  /** HEAD, the branches and the tags, with what each points at. */
  refs(): Map<string, string> {
    const refs = new Map<string, string>();
    for (const [, oid = '', name = ''] of this.text('packed-refs').matchAll(/^(\w{40}) (.+)$/gm))
      refs.set(name, oid);
    for (const path of this.files.keys())
      if (path.startsWith('refs/')) refs.set(path, this.text(path).trim());
    const head = this.text('HEAD').trim();
    refs.set('HEAD', refs.get(head.replace(/^ref: /, '')) ?? head);
    return new Map(
      [...refs].filter(([name, oid]) => /^(HEAD$|refs\/(heads|tags)\/)/.test(name) && /^\w{40}$/.test(oid)),
    );
  }
}

/** The repositories among these files: the project's, nested ones, and those of submodules. */
export function gitFoldersIn(files: readonly FileChange[]): GitFolder[] {
  const submodules = files
    .flatMap(
      ({ path }) =>
        /^((?:.*\/)?\.git\/modules\/.+\/)objects\/(pack\/pack-[^/]+|\w\w\/\w{38})$/.exec(path)?.[1] ?? [],
    )
    .filter((prefix, at, all) => prefix !== all[at - 1])
    .sort((a, b) => b.length - a.length);
  const folders = new Map<string, GitFolder>();
  for (const { path, node } of files) {
    const outer = /^(?:.*?\/)??\.git\//s.exec(path)?.[0];
    if (!outer || node?.kind !== 'file') continue;
    const prefix = submodules.find((inner) => path.startsWith(inner)) ?? outer;
    const folder = folders.get(prefix) ?? new GitFolder(prefix);
    folders.set(prefix, folder);
    folder.files.set(path.slice(prefix.length), node.bytes);
  }
  return [...folders.values()];
}
