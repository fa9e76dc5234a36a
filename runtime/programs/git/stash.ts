import * as git from 'isomorphic-git';
import { Failure } from '../../shell/errors.ts';
import { writeWithFolders } from '../../shell/files.ts';
import { parseOptions } from '../../shell/options.ts';
import { encode, joinLines } from '../../shell/text.ts';
import { compare } from './comparison.ts';
import { DIFF_OPTIONS, formatDifferences } from './diff-format.ts';
import { mergeFiles } from './merge.ts';
import { Pathspec } from './pathspec.ts';
import { type Commit, type Repository, short, type Subcommand, subjectOf } from './repository.ts';
import { stashLog } from './revisions.ts';
import { status } from './status.ts';
import {
  checkOutFiles,
  differing,
  findUntracked,
  moveFiles,
  noteCheckouts,
  workingFiles,
  writeFiles,
} from './worktree.ts';

// Stashes are stored as real git stores them: a commit of the working tree, whose parents are HEAD, a commit of
// the index, and perhaps one of the untracked files; and a line each in the reflog of refs/stash.
async function writeLog(repo: Repository, lines: string[]): Promise<void> {
  await writeWithFolders(
    repo.fs,
    `${repo.store.gitdir}/logs/refs/stash`,
    encode(joinLines(lines.toReversed())),
  );
  const newest = lines[0]?.split(' ')[1];
  await (newest ? repo.setRef('refs/stash', newest) : git.deleteRef({ ...repo.store, ref: 'refs/stash' }));
}

async function push(repo: Repository, args: string[], wordsAre: 'paths' | 'message'): Promise<void> {
  const options = parseOptions(args, 'm|message= u|include-untracked k|keep-index q|quiet', { status: 129 });
  const say = (text: string): Promise<void> => repo.call.print(options.has('q') ? '' : text);
  const pathspec = new Pathspec(repo, wordsAre === 'paths' ? options.operands : []);
  const oid = await repo.ref('HEAD');
  if (!oid) throw new Failure('You do not have the initial commit yet');
  const [head, headFiles, index] = [await repo.commit(oid), await repo.files(oid), await repo.index()];
  const working = pathspec.overlay(
    index,
    await workingFiles(repo, index, new Set([...index.keys(), ...headFiles.keys()])),
  );
  const untracked = pathspec.select(
    await workingFiles(repo, index, options.has('u') ? (await findUntracked(repo, index)).untracked : []),
  );
  const [unmatched] = pathspec.unmatched([...index.keys(), ...untracked.keys()]);
  if (unmatched !== undefined)
    throw new Failure(`error: pathspec '${unmatched}' did not match any file(s) known to git`);
  if (
    ![...differing(headFiles, working), ...differing(headFiles, index), ...untracked.keys()].some((path) =>
      pathspec.matches(path),
    )
  )
    return say('No local changes to save\n');

  const branch = (await repo.branch()) ?? '(no branch)';
  const place = `${branch}: ${short(oid)} ${subjectOf(head)}`;
  const note = options.get('m') ?? (wordsAre === 'message' ? options.operands.join(' ') : '');
  const message = note ? `On ${branch}: ${note.replaceAll('\n', ' ')}` : `WIP on ${place}`;
  const parents = [oid, (await repo.writeCommit(index, [oid], `index on ${place}\n`)).oid];
  if (untracked.size > 0)
    parents.push((await repo.writeCommit(untracked, [], `untracked files on ${place}\n`)).oid);
  const { oid: made, committer } = await repo.writeCommit(working, parents, message);
  const line = `${(await repo.ref('refs/stash')) ?? '0'.repeat(40)} ${made} ${committer.name} <${committer.email}> ${committer.timestamp} +0000\t${message}`;
  await writeLog(repo, [line, ...(await stashLog(repo))]);

  const kept = options.has('k') ? index : pathspec.overlay(index, headFiles);
  await checkOutFiles(repo, kept, [...differing(working, kept), ...untracked.keys()]);
  await repo.writeIndex(kept);
  await say(`Saved working directory and index state ${message}\n`);
}

async function reapply(repo: Repository, stashed: Commit, restoresIndex: boolean): Promise<void> {
  const [base, staged, untracked] = await Promise.all(
    [0, 1, 2].map((index) => repo.files(stashed.parent[index])),
  );
  if (!base || !staged || !untracked) return;
  const index = await repo.index();
  const [inTheWay] = (await workingFiles(repo, index, untracked.keys())).keys();
  if (inTheWay)
    throw new Failure(
      `${inTheWay} already exists, no checkout\nerror: could not restore untracked files from stash`,
    );
  const merged = await mergeFiles(repo, base, index, await repo.files(stashed.oid));
  // New files stay staged, so that they are not mistaken for strays.
  const nextIndex = restoresIndex
    ? await mergeFiles(repo, base, index, staged, false)
    : new Map([...merged, ...index]);
  await moveFiles(repo, index, merged, 'merge');
  await noteCheckouts(repo, index, untracked, [...untracked.keys()]);
  await writeFiles(repo, untracked, [...untracked.keys()]);
  await repo.writeIndex(nextIndex);
}

export const stash: Subcommand = async (repo, args) => {
  const [action = 'push', ...rest] = args[0]?.startsWith('-') ? ['push', ...args] : args;
  if (action === 'push' || action === 'save')
    return push(repo, rest, action === 'push' ? 'paths' : 'message');
  const log = await stashLog(repo);
  if (action === 'list')
    return repo.call.printLines(log.map((line, index) => `stash@{${index}}: ${line.split('\t')[1]}`));
  if (action === 'clear') return writeLog(repo, []);
  if (!['pop', 'apply', 'drop', 'show'].includes(action))
    throw new Failure('usage: git stash [push | list | show | pop | apply | drop | clear]', 129);
  const options = parseOptions(rest, action === 'show' ? DIFF_OPTIONS : 'q|quiet index', { status: 129 });
  const [given] = options.operands;
  const number = Number(given?.replace(/^stash@\{(\d+)\}$/, '$1') ?? 0);
  const oid = log[number]?.split(' ')[1];
  if (!oid) throw new Failure(given ? `error: ${given} is not a valid reference` : 'No stash entries found.');
  const stashed = await repo.commit(oid);
  if (action === 'show')
    return repo.call.print(
      await formatDifferences(
        repo,
        await compare(repo, await repo.files(stashed.parent[0]), await repo.files(oid)),
        options,
        ['stat'],
      ),
    );
  try {
    if (action !== 'drop') await reapply(repo, stashed, options.has('index'));
  } catch (error) {
    if (action === 'pop') await repo.call.print('The stash entry is kept in case you need it again.\n');
    throw error;
  }
  if (action !== 'drop' && !options.has('q')) await status(repo, []);
  if (action === 'apply') return;
  await writeLog(repo, log.toSpliced(number, 1));
  if (!options.has('q'))
    await repo.call.print(
      `Dropped ${given?.startsWith('stash') ? given : `refs/stash@{${number}}`} (${oid})\n`,
    );
};
