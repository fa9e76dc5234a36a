import * as git from 'isomorphic-git';
import { orMissing, readTextIfThere } from '../../shell/files.ts';
import type { Options } from '../../shell/options.ts';
import { splitLines } from '../../shell/text.ts';
import { type Commit, fatal, type Repository } from './repository.ts';

/** The lines of the stash's reflog, newest first. */
export async function stashLog(repo: Repository): Promise<string[]> {
  return splitLines((await readTextIfThere(repo.fs, `${repo.store.gitdir}/logs/refs/stash`)) ?? '').reverse();
}

/** Reads names such as `HEAD~2`, `main^2`, `a1b2c3d` and `stash@{0}`. */
export async function findRevision(repo: Repository, text: string): Promise<string | undefined> {
  const [, name = '', steps = ''] = /^(\w[^~^]*|@)((?:[~^]\d*|\^\{\w*\})*)$/.exec(text) ?? [];
  const stashed = /^stash@\{(\d+)\}$/.exec(name)?.[1];
  if (name === '' || name.includes('..')) return undefined;
  let oid = stashed
    ? (await stashLog(repo))[Number(stashed)]?.split(' ')[1]
    : await repo.ref(name === '@' ? 'HEAD' : name);
  if (!oid && /^[\da-f]{4,39}$/.test(name))
    oid = await orMissing(git.expandOid({ ...repo.store, oid: name }));
  for (const [, kind, digits] of steps.replace(/\^\{\w*\}/g, '').matchAll(/([~^])(\d*)/g)) {
    const count = Number(digits || 1);
    for (let step = kind === '~' ? count : Math.min(count, 1); step > 0 && oid; step--)
      oid = (await repo.commit(oid)).parent[kind === '~' ? 0 : count - 1];
  }
  return oid;
}

const unknown = (text: string): Error =>
  fatal(`ambiguous argument '${text}': unknown revision or path not in the working tree.`);

export async function commitAt(repo: Repository, text: string): Promise<Commit> {
  const oid = await findRevision(repo, text);
  if (!oid) throw unknown(text);
  return repo.commit(oid);
}

/** Git's rule: before `--` are revisions; without it, revisions until the first word that is not one. */
export async function splitOperands(
  repo: Repository,
  { operands, beforeDashes }: Options,
): Promise<{ revisions: string[]; paths: string[] }> {
  let count = beforeDashes ?? 0;
  const isRevision = async (word: string): Promise<boolean> =>
    !!(await findRevision(
      repo,
      word
        .replace(/^\^/, '')
        .split(/\.\.\.?/)
        .find(Boolean) ?? '',
    ));
  while (beforeDashes === undefined && count < operands.length && (await isRevision(operands[count] ?? '')))
    count++;
  for (const path of beforeDashes === undefined ? operands.slice(count) : []) {
    if (
      !/^:|[*?[]/.test(path) &&
      !(await orMissing(repo.fs.lstat(repo.call.path(path)))) &&
      !(await repo.index()).has(path)
    )
      throw unknown(path);
  }
  return { revisions: operands.slice(0, count), paths: operands.slice(count) };
}

/** Visits commits newest first, until `visit` answers false. */
export async function walkHistory(
  repo: Repository,
  starts: string[],
  visit: (commit: Commit) => Promise<boolean> | boolean,
): Promise<void> {
  const seen = new Set<string>();
  const waiting: Commit[] = [];
  for (let next = starts; ;) {
    for (const oid of next) if (!seen.has(oid) && seen.add(oid)) waiting.push(await repo.commit(oid));
    const commit = waiting.sort((a, b) => b.committer.timestamp - a.committer.timestamp).shift();
    await repo.call.yieldToEventLoop();
    if (!commit || !(await visit(commit))) return;
    next = commit.parent;
  }
}

export async function ancestry(repo: Repository, starts: string[]): Promise<Set<string>> {
  const found = new Set<string>();
  await walkHistory(repo, starts, ({ oid }) => !!found.add(oid));
  return found;
}

export async function mergeBase(repo: Repository, a: string, b: string): Promise<string | undefined> {
  const [base]: unknown[] = await git.findMergeBase({ ...repo.store, oids: [a, b] });
  return typeof base === 'string' ? base : undefined;
}

/** The two ends of `a..b`. For `a...b`, the first is where they parted. */
export async function endsOf(
  repo: Repository,
  range: string,
): Promise<[from: string | undefined, to: string, left: string]> {
  const [left, right] = range.split(/\.\.\.?/);
  const [a, b] = [(await commitAt(repo, left || 'HEAD')).oid, (await commitAt(repo, right || 'HEAD')).oid];
  return [range.includes('...') ? await mergeBase(repo, a, b) : a, b, a];
}
