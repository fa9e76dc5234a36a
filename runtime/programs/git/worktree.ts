import { Failure } from '../../shell/errors.ts';
import { isFolder, orMissing, readTextIfThere, walk } from '../../shell/files.ts';
import { IgnoreRules } from '../../shell/ignored.ts';
import { ancestorsOf, folderOf, isWithin, joinPath, relativePath } from '../../shell/paths.ts';
import { decode, encode, joinLines, looksBinary } from '../../shell/text.ts';
import { DENIED } from './hidden.ts';
import type { Blob, Snapshot } from './index-file.ts';
import { blobId, SUBMODULE, SYMLINK } from './objects.ts';
import { OWN_FILES } from './own-files.ts';
import type { Repository } from './repository.ts';
import { isSparse, sparsePatterns } from './sparse.ts';

/** A file written this recently could be written again without its time changing. */
const SETTLING_MILLISECONDS = 1000;

export const sameBlob = (a: Blob | undefined, b: Blob | undefined): boolean =>
  a?.oid === b?.oid && a?.mode === b?.mode;

/** The paths at which two snapshots differ, sorted. */
export function differing(a: Snapshot, b: Snapshot): string[] {
  return [...new Set([...a.keys(), ...b.keys()])]
    .filter((path) => !sameBlob(a.get(path), b.get(path)))
    .sort();
}

/** Names the bytes as git would, and holds them until something stores them. */
export function hashContents(repo: Repository, bytes: Uint8Array): string {
  const oid = blobId(bytes);
  repo.unsaved.set(oid, bytes);
  return oid;
}

/**
 * These paths as they are in the working tree. Those that are gone are left out. A file that is withheld, may not
 * be read, or is flagged in the index counts as being what the index says.
 */
export async function workingFiles(
  repo: Repository,
  index: Snapshot,
  paths: Iterable<string> = index.keys(),
): Promise<Snapshot> {
  const { fs } = repo;
  const trustsMode = (await repo.config('core.filemode')) !== 'false';
  const attributes = (await readTextIfThere(fs, joinPath(repo.root, '.gitattributes'))) ?? '';
  const storesLf =
    /^(true|input)$/.test((await repo.config('core.autocrlf')) ?? '') || /^\*\s+text\b/m.test(attributes);
  const [flags, sparse] = [await repo.indexFlags(), await isSparse(repo)];
  const files: Snapshot = new Map();
  for (const path of paths) {
    await repo.call.yieldToEventLoop();
    const [full, known] = [joinPath(repo.root, path), index.get(path)];
    const stat = await orMissing(fs.lstat(full));
    const { skipWorktree, assumeUnchanged } = flags.get(path) ?? {};
    // A sparse checkout takes notice of a file that turns up outside it.
    const isFlagged = known && (assumeUnchanged || (skipWorktree && !(sparse && stat)));
    const isWithheld =
      known &&
      (await repo.hidden.isWithheld(known.oid, path)) &&
      !(stat && (await repo.hidden.isAdmitted(path)));
    if (isFlagged || isWithheld || repo.hidden.isDenied(path)) {
      if (known) files.set(path, known);
      continue;
    }
    if (known?.mode === SUBMODULE) files.set(path, known);
    if (!stat || stat.isDirectory) continue;
    const mode = stat.isSymbolicLink
      ? SYMLINK
      : !trustsMode && known
        ? known.mode
        : stat.mode & 0o100
          ? 0o100755
          : 0o100644;
    const seen = { size: stat.size, mtime: stat.mtime.getTime() };
    if (known?.seen?.mtime && known.seen.mtime === seen.mtime && known.seen.size === seen.size) {
      files.set(path, { ...known, mode });
      continue;
    }
    const bytes = stat.isSymbolicLink ? encode(await fs.readlink(full)) : await fs.readFileBuffer(full);
    let oid = hashContents(repo, bytes);
    if (storesLf && oid !== known?.oid && !looksBinary(bytes))
      oid = hashContents(repo, encode(decode(bytes).replaceAll('\r\n', '\n')));
    if (oid === known?.oid) repo.unsaved.delete(oid);
    files.set(path, { oid, mode, seen: Date.now() - seen.mtime > SETTLING_MILLISECONDS ? seen : undefined });
  }
  return files;
}

function foldersOf(paths: Iterable<string>): Set<string> {
  return new Set(
    [...paths].flatMap((path) => ancestorsOf(folderOf(`/${path}`)).map((folder) => folder.slice(1))),
  );
}

/** The files that the index lacks. An ignored folder is listed as 'name/', unless `ignores` is 'nothing'. */
export async function findUntracked(
  repo: Repository,
  index: Snapshot,
  ignores: 'rules' | 'nothing' = 'rules',
): Promise<{ untracked: string[]; ignored: string[] }> {
  const rules = ignores === 'rules' ? new IgnoreRules(repo.fs, repo.root) : undefined;
  const tracked = foldersOf(index.keys());
  const [untracked, ignored]: [string[], string[]] = [[], []];
  await walk(repo.fs, repo.root, '.', {
    async enter({ path: full, name, kind, depth }) {
      const path = relativePath(repo.root, full);
      if (name === '.git' || index.has(path)) return 'skip';
      if (depth > 0 && repo.hidden.isDenied(path)) return 'skip';
      if (depth === 0 || tracked.has(path)) return undefined;
      if (await rules?.ignores(full, kind === 'folder'))
        return ignored.push(kind === 'folder' ? `${path}/` : path) && 'skip';
      if (kind !== 'folder') return untracked.push(path);
      // A repository inside this one is its own business.
      return (await orMissing(repo.fs.stat(`${full}/.git`))) && 'skip';
    },
  });
  return { untracked: untracked.sort(), ignored: ignored.sort() };
}

/** The withheld files that `git rm --cached` has left untracked. They are still in the user's folder, though not here. */
export async function untrackedWithheld(
  repo: Repository,
  index: Snapshot,
  ignores: 'rules' | 'nothing',
): Promise<Snapshot> {
  const rules = ignores === 'rules' ? new IgnoreRules(repo.fs, repo.root) : undefined;
  const files: Snapshot = new Map();
  for (const [path, blob] of (await repo.hidden.withholdsAny()) ? await repo.headFiles() : []) {
    if (index.has(path) || (await repo.hidden.isAdmitted(path))) continue;
    if (!(await repo.hidden.isWithheld(blob.oid, path))) continue;
    const full = joinPath(repo.root, path);
    if ((await isFolder(repo.fs, folderOf(full))) && !(await rules?.ignores(full, false)))
      files.set(path, blob);
  }
  return files;
}

/** Shows a folder with nothing tracked in it as 'name/', in place of its files. */
export function collapse(untracked: string[], index: Snapshot): string[] {
  const tracked = foldersOf(index.keys()).add('');
  const outermost = (path: string): string | undefined =>
    [...foldersOf([path])].findLast((folder) => !tracked.has(folder));
  return [...new Set(untracked.map((path) => (outermost(path) ? `${outermost(path)}/` : path)))];
}

/** Also removes the folders that this leaves empty. */
export async function removeFile(repo: Repository, path: string): Promise<void> {
  const full = joinPath(repo.root, path);
  if (!(await orMissing(repo.fs.lstat(full)))?.isDirectory) await repo.fs.rm(full, { force: true });
  for (const folder of ancestorsOf(folderOf(full))) {
    if (isWithin(folder, repo.call.cwd) || (await orMissing(repo.fs.readdir(folder)))?.length !== 0) return;
    await repo.fs.rm(folder, { recursive: true });
  }
}

/** Makes these paths in the working tree as they are in `target`. A withheld version is there by being absent. */
export async function writeFiles(repo: Repository, target: Snapshot, paths: string[]): Promise<void> {
  const { fs } = repo;
  for (const path of paths) if (!target.has(path)) await removeFile(repo, path);
  for (const path of paths) {
    const [blob, full] = [target.get(path), joinPath(repo.root, path)];
    if (!blob || blob.mode === SUBMODULE) continue;
    if (await repo.hidden.isWithheld(blob.oid, path)) {
      await removeFile(repo, path);
      continue;
    }
    const bytes = await repo.contents(blob.oid);
    await fs.mkdir(folderOf(full), { recursive: true });
    await fs.rm(full, { force: true });
    await (blob.mode === SYMLINK ? fs.symlink(decode(bytes), full) : fs.writeFile(full, bytes));
    if (blob.mode === 0o100755) await fs.chmod(full, 0o755);
  }
}

/** `writeFiles` for tracked paths. It heeds a sparse checkout, and replaces no change that git was not to look at. */
export async function checkOutFiles(repo: Repository, target: Snapshot, paths: string[]): Promise<void> {
  const [flags, belongs] = [await repo.indexFlags(), await sparsePatterns(repo)];
  const index: Snapshot = (await orMissing(repo.index())) ?? new Map();
  const wanted: string[] = [];
  for (const path of paths) {
    if (repo.hidden.isDenied(path))
      throw new Failure(`error: git cannot tell whether ${path} has local changes: ${DENIED}\nAborting`);
    const { skipWorktree, assumeUnchanged } = flags.get(path) ?? {};
    if (!(await orMissing(repo.fs.lstat(joinPath(repo.root, path))))) {
      if (skipWorktree || (!index.has(path) && !belongs(path))) flags.set(path, { skipWorktree: true });
      else wanted.push(path);
      continue;
    }
    if (assumeUnchanged || (skipWorktree && belongs(path))) {
      const actual = (await workingFiles(repo, new Map(), [path])).get(path);
      if (actual?.oid !== index.get(path)?.oid) throw wouldOverwrite([path], 'checkout');
    }
    wanted.push(path);
  }
  await noteCheckouts(repo, index, target, wanted);
  await writeFiles(repo, target, wanted);
}

/** Only this record can tell later whether a user's uncommitted lines were taken out by git or rewritten by an edit. */
export async function noteCheckouts(
  repo: Repository,
  index: Snapshot,
  target: Snapshot,
  paths: string[],
): Promise<void> {
  const { gitdir } = repo.store;
  // Before the first commit, git has set nothing aside.
  if (!(await orMissing(repo.fs.stat(`${gitdir}/${OWN_FILES.commits}`)))) return;
  const versions = [await workingFiles(repo, index, paths), index, target];
  const lines = paths.map((path) =>
    JSON.stringify([path, ...versions.map((files) => files.get(path)?.oid ?? '')]),
  );
  await repo.fs.appendFile(`${gitdir}/${OWN_FILES.checkouts}`, encode(joinLines(lines)));
}

function wouldOverwrite(paths: string[], action: string): Failure {
  const list = paths.map((path) => `\t${path}\n`).join('');
  return new Failure(
    `error: Your local changes to the following files would be overwritten by ${action}:\n${list}Please commit your changes or stash them first.\nAborting`,
  );
}

/** Throws away every change to tracked files, as `git reset --hard` does. */
export async function forceFiles(repo: Repository, target: Snapshot, index: Snapshot): Promise<void> {
  const present = await workingFiles(repo, index, new Set([...index.keys(), ...target.keys()]));
  await checkOutFiles(repo, target, differing(present, target));
  await repo.writeIndex(target);
}

/** Goes from one snapshot to another, keeping uncommitted work. If that would be overwritten, nothing is changed. */
export async function moveFiles(
  repo: Repository,
  from: Snapshot,
  to: Snapshot,
  action: string,
): Promise<void> {
  const index = await repo.index();
  const paths = differing(from, to).filter((path) => !sameBlob(index.get(path), to.get(path)));
  const present = await workingFiles(repo, index, paths);
  const endangered = paths.filter(
    (path) =>
      !sameBlob(index.get(path), from.get(path)) ||
      (present.has(path) && !sameBlob(present.get(path), from.get(path))),
  );
  if (endangered.length > 0) throw wouldOverwrite(endangered, action);
  await checkOutFiles(repo, to, paths);
  for (const path of paths) {
    const blob = to.get(path);
    if (blob) index.set(path, blob);
    else index.delete(path);
  }
  await repo.writeIndex(index);
}
