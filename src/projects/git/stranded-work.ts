import * as z from 'zod';
import { toLatin1 } from '../../../common/bytes';
import { MAX_JSON_DEPTH, readJson } from '../../../common/json';
import { lineCounts } from '../../../common/moves';
import { OWN_FILES } from '../../../runtime/programs/git/own-files';
import type { FileChange, FileNode } from '../../sandbox/sandbox';
import { contentsOf } from '../zip/write-zip';
import { gitFoldersIn, type GitFolder } from './git-folder';
import { ancestryOf, newCommits, newRefs, treeChanges } from './new-commits';
import { SUBMODULE, TREE, type TreeEntry } from '../../../runtime/programs/git/objects';

/** A file as it is on the user's disk, and as it is about to be written. Either may be absent. */
export interface Replacement {
  path: string;
  before?: FileNode;
  after?: FileNode;
}

/** Contents for comparing, one character a byte. git may change line ends, so those are left out. */
type Text = string | undefined;

const textOf = (bytes: Uint8Array | undefined): Text => bytes && toLatin1(bytes).replaceAll('\r\n', '\n');
const textOfNode = (node?: FileNode): Text =>
  node && node.kind !== 'folder' ? textOf(contentsOf(node)) : undefined;

/**
 * The paths where the user had uncommitted work that git took out of the working tree and never put back, as a
 * stash does, or a commit on a branch that was then left. The sandbox's `.git` is not written to the user's folder,
 * so neither may these be.
 */
export function strandedPaths(layer: FileChange[], replacements: Replacement[]): string[] {
  return gitFoldersIn(layer).flatMap((git) => strandedIn(git, replacements));
}

function strandedIn(git: GitFolder, replacements: Replacement[]): string[] {
  const made = newCommits(git);
  if (made.size === 0) return [];
  const [start, head] = [git.text(OWN_FILES.start), git.refs().get('HEAD')];
  const onBranch = new Set(ancestryOf(git, head ? [head] : []).commits);
  const aside = ancestryOf(
    git,
    newRefs(git).map(({ commit }) => commit),
  ).commits.filter((oid) => !onBranch.has(oid));
  const [committed, setAside] = [versionsIn(git, made), versionsIn(git, aside)];
  const read = (entry?: TreeEntry): Text =>
    entry && entry.mode !== TREE && entry.mode !== SUBMODULE ? textOf(git.read(entry.oid)?.bytes) : undefined;
  const checkouts = checkoutsIn(git);

  const stranded = replacements.filter(({ path: full, before, after }) => {
    const path = full.slice(git.root.length);
    if (!full.startsWith(git.root) || !committed.has(path)) return false;
    const original = entryAt(git, start, path);
    const [base, users, final] = [read(original), textOfNode(before), textOfNode(after)];
    // All that the user changed may be the executable bit.
    if (users === base)
      return (
        users !== undefined &&
        final === base &&
        (setAside.has(path) || checkouts.has(path)) &&
        isExecutable(after) === (original?.mode === 0o100755)
      );
    if (final === base || (head && !made.has(head) && final === read(entryAt(git, head, path)))) return true;
    const kept = (version: Text): number => shareOfEdits(base, users, version);
    if (kept(final) < shareTakenOut(git, checkouts.get(path) ?? [], kept)) return true;
    const versions = setAside.get(path)?.map(read);
    return !!versions && !versions.includes(final) && kept(final) < 1;
  });

  // A file that was committed and then moved is still in the working tree.
  const arriving = new Set(
    replacements
      .filter((one) => !one.before && !stranded.includes(one))
      .map(({ after }) => textOfNode(after)),
  );
  return stranded
    .filter(({ before, after }) => after || !arriving.has(textOfNode(before)))
    .map(({ path }) => path);
}

const isExecutable = (node?: FileNode): boolean => node?.kind === 'file' && node.executable;

/** Each path that one of these commits changed, with what it became. */
function versionsIn(git: GitFolder, commits: Iterable<string>): Map<string, (TreeEntry | undefined)[]> {
  const versions = new Map<string, (TreeEntry | undefined)[]>();
  for (const { tree, parents } of [...commits].flatMap((oid) => git.commit(oid) ?? [])) {
    for (const { path, entry } of treeChanges(git, git.commit(parents[0])?.tree, tree))
      versions.set(path, [...(versions.get(path) ?? []), entry]);
  }
  return versions;
}

function entryAt(git: GitFolder, commit: string, path: string): TreeEntry | undefined {
  let entry: TreeEntry | undefined = { name: '', mode: TREE, oid: git.commit(commit)?.tree ?? '' };
  for (const part of path.split('/')) entry = git.tree(entry?.oid).find(({ name }) => name === part);
  return entry;
}

/** A path, and the ids of its file as git found it, had it staged and left it. No file has an empty id. */
const Checkout = z.tuple([z.string(), z.string(), z.string(), z.string()]);
type Checkout = z.infer<typeof Checkout>;

function checkoutsIn(git: GitFolder): Map<string, Checkout[]> {
  const byPath = new Map<string, Checkout[]>();
  for (const line of git.lines(OWN_FILES.checkouts)) {
    const { data } = Checkout.safeParse(readJson(line, MAX_JSON_DEPTH.fromModel));
    if (data && !byPath.get(data[0])?.push(data)) byPath.set(data[0], [data]);
  }
  return byPath;
}

/** How much of the user's edits a file had when git took some out, or 0 if git has put them back since. */
function shareTakenOut(git: GitFolder, checkouts: Checkout[], kept: (version: Text) => number): number {
  function keptIn(oid: string): number | undefined {
    const object = oid ? git.read(oid) : undefined;
    return oid && !object ? undefined : kept(textOf(object?.bytes));
  }
  let taken = 0;
  for (const [, found, staged, left] of checkouts) {
    // What was never stored is an edit of the staged version, or else a stash that was merged back in.
    const [before, after] = [keptIn(found) ?? keptIn(staged) ?? 0, keptIn(left) ?? 1];
    if (after < before) taken = Math.max(taken, before);
    else if (after >= taken) taken = 0;
  }
  return taken;
}

/** From 0 to 1, how far `final` has the lines that the user added to `base`, and lacks those that they removed. */
function shareOfEdits(base: Text, users: Text, final: Text): number {
  if (final === users) return 1;
  if (users === undefined || final === undefined) return 0;
  const [was, wanted, now] = [lineCounts(base ?? ''), lineCounts(users), lineCounts(final)];
  const edited = [...was.keys(), ...wanted.keys()].filter((line) => was.get(line) !== wanted.get(line));
  const follows = (line: string): boolean => {
    const [from = 0, to = 0, count = 0] = [was.get(line), wanted.get(line), now.get(line)];
    return to > from ? count >= to : count < from;
  };
  return edited.filter(follows).length / Math.max(edited.length, 1);
}
