import { changesBetween } from '../coreutils/diff/changes.ts';
import { Failure } from '../../shell/errors.ts';
import { Options, parseOptions } from '../../shell/options.ts';
import { decode, encode, looksBinary, splitAfterNewlines } from '../../shell/text.ts';
import { dateOf } from './commit-format.ts';
import { compare } from './comparison.ts';
import { formatDifferences } from './diff-format.ts';
import type { Blob, Snapshot } from './index-file.ts';
import { fatal, type Repository, short, type Subcommand, subjectOf } from './repository.ts';
import { commitAt, mergeBase } from './revisions.ts';
import { announce, tidyMessage } from './commit.ts';
import { differing, hashContents, moveFiles, sameBlob } from './worktree.ts';

/** Undefined when the two sides changed the same or neighbouring lines differently. */
function mergeLines(base: string[], ours: string[], theirs: string[]): string | undefined {
  const editsOf = (side: string[]): { from: number; to: number; text: string }[] =>
    changesBetween(base, side).map(({ from, to, newFrom, newTo }) => ({
      from,
      to,
      text: side.slice(newFrom, newTo).join(''),
    }));
  const edits = [...editsOf(ours), ...editsOf(theirs)].sort((a, b) => a.from - b.from);
  let merged = '';
  for (const [index, edit] of edits.entries()) {
    const previous = edits[index - 1];
    if (previous?.from === edit.from && previous.to === edit.to && previous.text === edit.text) continue;
    if (previous && edit.from <= previous.to) return undefined;
    merged += base.slice(previous?.to ?? 0, edit.from).join('') + edit.text;
  }
  return merged + base.slice(edits.at(-1)?.to ?? 0).join('');
}

async function mergeBlobs(
  repo: Repository,
  path: string,
  base?: Blob,
  ours?: Blob,
  theirs?: Blob,
): Promise<Blob | undefined> {
  if (!base || !ours || !theirs || (await repo.hidden.reason([path], base, ours, theirs))) return undefined;
  const sides = [
    await repo.contents(base.oid),
    await repo.contents(ours.oid),
    await repo.contents(theirs.oid),
  ];
  const [a = [], b = [], c = []] = sides.map((bytes) => splitAfterNewlines(decode(bytes)));
  const text = sides.some(looksBinary) ? undefined : mergeLines(a, b, c);
  return text === undefined
    ? undefined
    : { oid: hashContents(repo, encode(text)), mode: ours.mode === base.mode ? theirs.mode : ours.mode };
}

/** A three-way merge. A conflict is refused whole, so that no command here is ever left half done. */
export async function mergeFiles(
  repo: Repository,
  base: Snapshot,
  ours: Snapshot,
  theirs: Snapshot,
  announced = true,
): Promise<Snapshot> {
  const merged = new Map(ours);
  const conflicts: string[] = [];
  for (const path of differing(base, theirs).filter((path) => !sameBlob(ours.get(path), theirs.get(path)))) {
    const untouched = sameBlob(base.get(path), ours.get(path));
    if (!untouched && announced) await repo.call.print(`Auto-merging ${path}\n`);
    const blob = untouched
      ? theirs.get(path)
      : await mergeBlobs(repo, path, base.get(path), ours.get(path), theirs.get(path));
    if (blob) merged.set(path, blob);
    else if (untouched) merged.delete(path);
    else conflicts.push(`CONFLICT: Merge conflict in ${path}\n`);
  }
  if (conflicts.length === 0) return merged;
  throw new Failure(
    `${conflicts.join('')}This git cannot stop at a conflict, so nothing was changed. Read the other side with git show REVISION:PATH, and edit the file.`,
  );
}

export const merge: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 'm|message= no-ff ff-only no-edit q|quiet', { status: 129 });
  const [name = '', extra] = options.operands;
  if (extra !== undefined) throw fatal('this git merges one branch at a time');
  const [head, other] = [await commitAt(repo, 'HEAD'), await commitAt(repo, name)];
  const say = (text: string): Promise<void> => repo.call.print(options.has('q') ? '' : text);
  const base = await mergeBase(repo, head.oid, other.oid);
  if (!base) throw fatal('refusing to merge unrelated histories');
  if (base === other.oid) return say('Already up to date.\n');
  const forwards = base === head.oid && !options.has('no-ff');
  if (!forwards && options.has('ff-only')) throw fatal('Not possible to fast-forward, aborting.');
  const [ours, branch] = [await repo.files(head.oid), await repo.branch()];
  const merged = await mergeFiles(repo, await repo.files(base), ours, await repo.files(other.oid));
  await moveFiles(repo, ours, merged, 'merge');
  const message =
    options.all('m').join('\n\n') ||
    `Merge branch '${name}'${branch === 'master' || branch === 'main' ? '' : ` into ${branch ?? 'HEAD'}`}`;
  await repo.advance(
    forwards ? other.oid : (await repo.writeCommit(merged, [head.oid, other.oid], tidyMessage(message))).oid,
  );
  await say(
    forwards
      ? `Updating ${short(head.oid)}..${short(other.oid)}\nFast-forward\n`
      : 'Merge made by a three-way merge.\n',
  );
  await say(
    await formatDifferences(repo, await compare(repo, ours, merged), new Options(), ['stat', 'summary']),
  );
};

/** `git cherry-pick` applies a commit's changes, and `git revert` their opposite. */
export function replay(kind: 'cherry-pick' | 'revert'): Subcommand {
  return async (repo, args) => {
    const options = parseOptions(args, 'n|no-commit no-edit', { status: 129 });
    if (options.operands.length === 0) throw new Failure(`usage: git ${kind} <commit>...`, 129);
    const commits = await Promise.all(options.operands.map((name) => commitAt(repo, name)));
    for (const commit of commits) {
      if (commit.parent.length > 1) throw fatal(`this git cannot ${kind} a merge`);
      const head = await commitAt(repo, 'HEAD');
      const ours = await (options.has('n') ? repo.index() : repo.files(head.oid));
      const [before, after] = [await repo.files(commit.parent[0]), await repo.files(commit.oid)];
      const merged = await (kind === 'revert'
        ? mergeFiles(repo, after, ours, before)
        : mergeFiles(repo, before, ours, after));
      await moveFiles(repo, ours, merged, kind);
      if (options.has('n')) continue;
      if (differing(ours, merged).length === 0)
        throw new Failure(`nothing to commit: this ${kind} changes nothing`);
      const message =
        kind === 'revert'
          ? `Revert "${subjectOf(commit)}"\n\nThis reverts commit ${commit.oid}.\n`
          : commit.message;
      const made = await repo.writeCommit(
        merged,
        [head.oid],
        message,
        kind === 'revert' ? undefined : commit.author,
      );
      await repo.advance(made.oid);
      await announce(repo, made.oid, ` Date: ${dateOf(made.author)}\n`);
    }
  };
}
