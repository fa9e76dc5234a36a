import { toLatin1 } from '../../../common/bytes';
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
        setAside.has(path) &&
        isExecutable(after) === (original?.mode === 0o100755)
      );
    if (final === base || (head && !made.has(head) && final === read(entryAt(git, head, path)))) return true;
    const versions = setAside.get(path)?.map(read);
    return !!versions && !versions.includes(final) && !hasEdits(base, users, final);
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

/** Whether `final` has the lines that the user added to `base`, and lacks those that they removed. */
function hasEdits(base: Text, users: Text, final: Text): boolean {
  if (users === undefined || final === undefined) return false;
  const [was, wanted, now] = [lineCounts(base ?? ''), lineCounts(users), lineCounts(final)];
  const edited = [...was.keys(), ...wanted.keys()].filter((line) => was.get(line) !== wanted.get(line));
  const follows = (line: string): boolean => {
    const [from = 0, to = 0, count = 0] = [was.get(line), wanted.get(line), now.get(line)];
    return to > from ? count >= to : count < from;
  };
  return edited.length > 0 && edited.every(follows);
}
