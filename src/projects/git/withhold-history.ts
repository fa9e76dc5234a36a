import { bytesOf } from '../../../common/encodings';
import { messageOf } from '../../../common/errors';
import { yieldToEventLoop } from '../../../common/pace';
import { parseIndex } from '../../../runtime/programs/git/index-file';
import { OWN_FILES, sharedVersion } from '../../../runtime/programs/git/own-files';
import type { FileChange } from '../../sandbox/sandbox';
import { gitFoldersIn, LOOSE_OBJECT, type GitFolder } from './git-folder';
import { blobId, parseTree, SUBMODULE, SYMLINK, TREE } from '../../../runtime/programs/git/objects';
import { wholeEntry, writePack } from './write-pack';

type IsWithheld = (path: string) => boolean;

/** All else may hold a file's contents: a rebase's patches, a verbose commit message, LFS objects, git-crypt's key. */
const HARMLESS =
  /^([A-Z_]*HEAD|config(\.worktree)?|description|index|sharedindex\.\w+|packed-refs|shallow|(refs|logs|info|hooks)\/.*)$/s;

/**
 * These files, with every version of a withheld file taken out of each `.git` among them. Commits and trees stay as
 * they are, so every id is still the one in the user's repository, and the sandbox's git is told which blobs are gone.
 */
export async function withholdHistory(
  files: FileChange[],
  withheld: FileChange[],
  isWithheld: IsWithheld,
): Promise<FileChange[]> {
  const replaced = new Map<string, FileChange | undefined>();
  for (const git of gitFoldersIn(files)) {
    const own = withheld.filter(({ path }) => path.startsWith(git.root));
    const kept = await withoutSecrets(git, own, isWithheld).catch((error: unknown) =>
      withoutObjects(git, error),
    );
    for (const path of git.files.keys()) if (!kept.has(path)) replaced.set(git.prefix + path, undefined);
    for (const [name, bytes] of kept) {
      const path = git.prefix + name;
      if (bytes !== git.files.get(name))
        replaced.set(path, { path, node: { kind: 'file', bytes, executable: false } });
    }
  }
  return [
    ...files.filter(({ path }) => !replaced.has(path)),
    ...[...replaced.values()].flatMap((file) => file ?? []),
  ];
}

const harmlessFiles = (git: GitFolder): Map<string, Uint8Array> =>
  new Map([...git.files].filter(([path]) => HARMLESS.test(path)));

function withoutObjects(git: GitFolder, error: unknown): Map<string, Uint8Array> {
  const reason = `this repository's history was left out, because it could not be searched for secrets (${messageOf(error)})`;
  return harmlessFiles(git).set(OWN_FILES.unreadable, bytesOf(reason));
}

async function withoutSecrets(
  git: GitFolder,
  withheld: FileChange[],
  isWithheld: IsWithheld,
): Promise<Map<string, Uint8Array>> {
  if (/^\s*objectformat\s*=\s*sha256/im.test(git.text('config'))) throw new Error('it uses SHA-256');
  const { blobs, named, staged, versions } = await searchHistory(git, isWithheld);
  if (versions.size === 0 && withheld.length === 0) return git.files;

  const onDisk = withheld.flatMap(({ node }) => (node?.kind === 'file' ? blobId(node.bytes) : []));
  // What an ordinary file holds now is no secret, and nor is nothing.
  const open = staged.add(blobId(new Uint8Array()));
  const secret = new Set([...versions.values(), ...onDisk].filter((oid) => !open.has(oid) && blobs.has(oid)));
  // A blob that has no name, as after `git add .env; git reset`, may have been anything.
  const goes = (oid: string): boolean =>
    secret.has(oid) || (blobs.has(oid) && !named.has(oid) && !open.has(oid));

  const kept = harmlessFiles(git);
  for (const [path, bytes] of git.files) {
    const oid = LOOSE_OBJECT.exec(path)?.slice(1).join('');
    if (oid && !goes(oid)) kept.set(path, bytes);
  }
  for (const [stem, pack] of git.packs) {
    const entries = [...pack.entries.values()].filter(({ oid }) => !goes(oid));
    if (entries.length === pack.entries.size) {
      for (const [path, bytes] of git.files)
        if (path === `${stem}.pack` || path === `${stem}.idx`) kept.set(path, bytes);
      continue;
    }
    // An ordinary file may be stored as a delta on a secret.
    const written = await writePack(
      entries.map((entry) =>
        entry.base && goes(entry.base.oid) ? wholeEntry(entry.oid, pack.read(entry)) : entry,
      ),
    );
    kept
      .set(`objects/pack/${written.name}.pack`, written.pack)
      .set(`objects/pack/${written.name}.idx`, written.index);
  }
  const lines = [...secret, ...[...versions].flatMap(([line, oid]) => (secret.has(oid) ? [] : line))];
  return kept.set(OWN_FILES.withheld, bytesOf(lines.map((line) => `${line}\n`).join('')));
}

interface Findings {
  /** Every blob that is stored. */
  blobs: Set<string>;
  /** Those that some commit or the index has under an ordinary name; and those that the index has so. */
  named: Set<string>;
  staged: Set<string>;
  /** The id of each version of a withheld file, by its `sharedVersion`. */
  versions: Map<string, string>;
}

/** Through every commit that is stored, so also those of stashes, reflogs and deleted branches. */
async function searchHistory(git: GitFolder, isWithheld: IsWithheld): Promise<Findings> {
  const found: Findings = { blobs: new Set(), named: new Set(), staged: new Set(), versions: new Map() };
  const verdicts = new Map<string, boolean>();
  const visited = new Set<string>();
  // Most of a folder is the same from one commit to the next.
  const lastVersions = new Map<string, Uint8Array>();

  /** Answers whether it is an ordinary file. A folder's path is empty, or ends with a slash. */
  function visit(path: string, mode: number, oid: string): boolean {
    if (mode === TREE && !visited.has(oid + path)) {
      visited.add(oid + path);
      const bytes = git.read(oid)?.bytes;
      const entries = bytes ? parseTree(bytes, lastVersions.get(path)) : [];
      if (bytes) lastVersions.set(path, bytes);
      for (const entry of entries)
        visit(path + entry.name + (entry.mode === TREE ? '/' : ''), entry.mode, entry.oid);
    }
    if (mode === TREE || mode === SUBMODULE) return false;
    if (!verdicts.has(path)) verdicts.set(path, isWithheld(git.root + path));
    const isSecret = mode !== SYMLINK && verdicts.get(path);
    if (isSecret) found.versions.set(sharedVersion(oid, path), oid);
    else found.named.add(oid);
    return !isSecret;
  }

  for (const { oid, type } of git.objects()) {
    if (type === 'blob' || !type) found.blobs.add(oid);
    const tree = type === 'commit' && git.commit(oid)?.tree;
    if (tree) visit('', TREE, tree);
    await yieldToEventLoop();
  }
  const index = git.files.get('index');
  for (const { path, blob } of index ? await parseIndex(index, async (name) => git.files.get(name)) : [])
    if (visit(path, blob.mode, blob.oid)) found.staged.add(blob.oid);
  return found;
}
