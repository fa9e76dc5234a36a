import { concat } from '../../../common/bytes';
import { bytesOf } from '../../../common/encodings';
import { OWN_FILES } from '../../../runtime/programs/git/own-files';
import { decode } from '../../../runtime/shell/text';
import type { FileChange } from '../../sandbox/sandbox';
import { gitFoldersIn, type GitFolder } from './git-folder';
import { SUBMODULE, TREE, type TreeEntry } from '../../../runtime/programs/git/objects';
import { wholeEntry, writePack } from './write-pack';

/** The commits that were made in the sandbox, whether or not anything still leads to them. */
export function newCommits(git: GitFolder): Set<string> {
  return new Set(git.lines(OWN_FILES.commits).filter((oid) => git.commit(oid)));
}

/** The refs that lead to new commits, with the commit of each. Stashes after the newest get names of their own. */
export function newRefs(git: GitFolder): { name: string; oid: string; commit: string }[] {
  const made = newCommits(git);
  const stashes = git
    .lines('logs/refs/stash')
    .reverse()
    .map(
      (line, age) => [age === 0 ? 'refs/stash' : `refs/stashes/${age}`, line.split(' ')[1] ?? ''] as const,
    );
  return [...git.refs(), ...stashes]
    .map(([name, oid]) => {
      const object = git.read(oid);
      const tagged = object?.type === 'tag' && /^object (\w+)/.exec(decode(object.bytes))?.[1];
      return { name, oid, commit: tagged || oid };
    })
    .filter(({ commit }) => made.has(commit));
}

/** The new commits that these lead to, and the older ones that those build on. */
export function ancestryOf(git: GitFolder, tips: string[]): { commits: string[]; bases: string[] } {
  const made = newCommits(git);
  const reached = new Set(tips);
  for (const oid of reached)
    if (made.has(oid)) git.commit(oid)?.parents.forEach((parent) => reached.add(parent));
  return {
    commits: [...reached].filter((oid) => made.has(oid)),
    bases: [...reached].filter((oid) => !made.has(oid)),
  };
}

export interface TreeChange {
  path: string;
  entry?: TreeEntry;
}

/** What is different in the second tree, folders included. There is no entry where something was deleted. */
export function* treeChanges(git: GitFolder, from?: string, to?: string, folder = ''): Generator<TreeChange> {
  const byName = (oid?: string): Map<string, TreeEntry> =>
    new Map(git.tree(oid).map((entry) => [entry.name, entry]));
  const treeOf = (entry?: TreeEntry): string | undefined => (entry?.mode === TREE ? entry.oid : undefined);
  const [before, after] = [byName(from), byName(to)];
  for (const name of new Set([...before.keys(), ...after.keys()])) {
    const [old, entry] = [before.get(name), after.get(name)];
    if (old?.oid === entry?.oid && old?.mode === entry?.mode) continue;
    yield { path: folder + name, entry };
    yield* treeChanges(git, treeOf(old), treeOf(entry), `${folder}${name}/`);
  }
}

export interface Bundle {
  /** The repository's folder in the project: '' or with a slash at the end. */
  root: string;
  refs: string[];
  bytes: Uint8Array;
}

/** One for each repository among these files in which something was committed or stashed. */
export async function bundlesOf(files: FileChange[]): Promise<Bundle[]> {
  return (await Promise.all(gitFoldersIn(files).map(bundleOf))).flatMap((bundle) => bundle ?? []);
}

/** What `git bundle create` would write for the new commits. The repository that was opened can fetch from it. */
async function bundleOf(git: GitFolder): Promise<Bundle | undefined> {
  const refs = newRefs(git);
  if (refs.length === 0) return undefined;
  const { commits, bases } = ancestryOf(
    git,
    refs.map(({ commit }) => commit),
  );
  const oids = new Set([...commits, ...refs.map(({ oid }) => oid)]);
  for (const { tree, parents } of commits.flatMap((oid) => git.commit(oid) ?? [])) {
    oids.add(tree);
    for (const { entry } of treeChanges(git, git.commit(parents[0])?.tree, tree))
      if (entry && entry.mode !== SUBMODULE) oids.add(entry.oid);
  }
  // A withheld blob is not here to be read, and the user's repository has it.
  const { pack } = await writePack(
    [...oids].flatMap((oid) => {
      const object = git.read(oid);
      return object ? wholeEntry(oid, object) : [];
    }),
  );
  const header = [
    '# v2 git bundle',
    ...bases.map((oid) => `-${oid} `),
    ...refs.map(({ oid, name }) => `${oid} ${name}`),
  ];
  return {
    root: git.root,
    refs: refs.map(({ name }) => name),
    bytes: concat([bytesOf(`${header.join('\n')}\n\n`), pack]),
  };
}
