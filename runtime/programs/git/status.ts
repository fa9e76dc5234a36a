import { parseOptions } from '../../shell/options.ts';
import { isWithin, relativePath } from '../../shell/paths.ts';
import { joinLines } from '../../shell/text.ts';
import { compare, type Difference } from './comparison.ts';
import { stagedIn } from './index-file.ts';
import { fromHere, Pathspec, quotePath } from './pathspec.ts';
import { fatal, type Repository, short, type Subcommand } from './repository.ts';
import { collapse, findUntracked, workingFiles } from './worktree.ts';

interface Status {
  branch: string | undefined;
  head: string | undefined;
  staged: Difference[];
  unstaged: Difference[];
  untracked: string[];
  ignored: string[];
}

const LABELS = { A: 'new file:', D: 'deleted:', M: 'modified:', R: 'renamed:' };

function longStatus(
  repo: Repository,
  { branch, head, staged, unstaged, untracked, ignored }: Status,
): string {
  const shown = (path: string): string => quotePath(fromHere(repo, path));
  const entry = ({ status, path, oldPath }: Difference): string =>
    `${LABELS[status].padEnd(12)}${status === 'R' ? `${shown(oldPath)} -> ` : ''}${shown(path)}`;
  const section = (title: string, hints: string[], items: string[], colour: number): string[] => {
    const paint = (item: string): string =>
      repo.call.stdout.terminal ? `\x1b[${colour}m${item}\x1b[m` : item;
    return items.length === 0
      ? []
      : [
          `${title}:`,
          ...hints.map((hint) => `  (use ${hint})`),
          ...items.map((item) => `\t${paint(item)}`),
          '',
        ];
  };
  const add = unstaged.some(({ status }) => status === 'D') ? 'add/rm' : 'add';
  const unstagedHints = [
    `"git ${add} <file>..." to update what will be committed`,
    '"git restore <file>..." to discard changes in working directory',
  ];
  let verdict = head
    ? 'nothing to commit, working tree clean'
    : 'nothing to commit (create/copy files and use "git add" to track)';
  if (untracked.length > 0)
    verdict = 'nothing added to commit but untracked files present (use "git add" to track)';
  if (unstaged.length > 0) verdict = 'no changes added to commit (use "git add" and/or "git commit -a")';
  return joinLines([
    branch ? `On branch ${branch}` : `HEAD detached at ${short(head ?? '')}`,
    ...(head ? [] : ['', 'No commits yet', '']),
    ...section(
      'Changes to be committed',
      [`"git ${head ? 'restore --staged' : 'rm --cached'} <file>..." to unstage`],
      staged.map(entry),
      32,
    ),
    ...section('Changes not staged for commit', unstagedHints, unstaged.map(entry), 31),
    ...section(
      'Untracked files',
      ['"git add <file>..." to include in what will be committed'],
      untracked.map(shown),
      31,
    ),
    ...section(
      'Ignored files',
      ['"git add -f <file>..." to include in what will be committed'],
      ignored.map(shown),
      31,
    ),
    ...(staged.length > 0 ? [] : [verdict]),
  ]);
}

function shortStatus(
  { staged, unstaged, untracked, ignored }: Status,
  locate: (path: string) => string,
): string[] {
  const shown = (path: string): string => quotePath(locate(path)).replace(/^[^"].* .*/, '"$&"');
  const [inIndex, inTree] = [staged, unstaged].map(
    (list) => new Map(list.map((difference) => [difference.path, difference])),
  );
  const changed = [...new Set([...staged, ...unstaged].map(({ path }) => path))].sort().map((path) => {
    const first = inIndex?.get(path);
    return `${first?.status ?? ' '}${inTree?.get(path)?.status ?? ' '} ${first?.status === 'R' ? `${shown(first.oldPath)} -> ` : ''}${shown(path)}`;
  });
  return [
    ...changed,
    ...untracked.map((path) => `?? ${shown(path)}`),
    ...ignored.map((path) => `!! ${shown(path)}`),
  ];
}

export const status: Subcommand = async (repo, args) => {
  const options = parseOptions(args, 's|short porcelain b|branch u|untracked-files=? ignored', {
    status: 129,
  });
  if (options.get('porcelain')?.endsWith('2')) throw fatal('this git has only version 1 of --porcelain');
  const pathspec = new Pathspec(repo, options.operands);
  const whole = await repo.index();
  const index = pathspec.select(whole);
  const listing = options.get('u') ?? (await repo.config('status.showUntrackedFiles')) ?? 'normal';
  const others = await findUntracked(repo, whole);
  const untracked = listing === 'no' ? [] : others.untracked.filter((path) => pathspec.matches(path));
  const named = options.operands.map((name) => relativePath(repo.root, repo.call.path(name)));
  const folded = collapse(untracked, whole).flatMap((folder) =>
    named.some((path) => path.startsWith(folder))
      ? untracked.filter((path) => isWithin(folder, path))
      : folder,
  );
  const found: Status = {
    branch: await repo.branch(),
    head: await repo.ref('HEAD'),
    staged: await compare(repo, pathspec.select(await repo.headFiles()), stagedIn(index)),
    unstaged: await compare(repo, stagedIn(index), await workingFiles(repo, index)),
    untracked: listing === 'normal' ? folded : untracked,
    ignored: options.has('ignored') ? others.ignored.filter((path) => pathspec.matches(path)) : [],
  };
  if (!options.has('s', 'porcelain')) return repo.call.print(longStatus(repo, found));
  if (options.has('b'))
    await repo.call.print(
      `## ${found.head ? '' : 'No commits yet on '}${found.branch ?? 'HEAD (no branch)'}\n`,
    );
  await repo.call.printLines(
    shortStatus(found, (path) => (options.has('porcelain') ? path : fromHere(repo, path))),
  );
};
