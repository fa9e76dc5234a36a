import { changesBetween } from '../coreutils/diff/changes.ts';
import { parseOptions } from '../../shell/options.ts';
import { decode, splitLines } from '../../shell/text.ts';
import { compare, type Difference } from './comparison.ts';
import { DIFF_OPTIONS, formatDifferences } from './diff-format.ts';
import { stagedIn } from './index-file.ts';
import { Pathspec } from './pathspec.ts';
import type { Repository, Subcommand } from './repository.ts';
import { commitAt, endsOf, splitOperands } from './revisions.ts';
import { workingFiles } from './worktree.ts';

const FAULTS: [RegExp, string][] = [
  [/\s$/, 'trailing whitespace.'],
  [/^\t* +\t/, 'space before tab in indent.'],
  [/^(<{7} |={7}$|>{7} )/, 'leftover conflict marker'],
];

/** `git diff --check`. */
async function check(repo: Repository, differences: Difference[]): Promise<void> {
  for (const { path, oldPath, before, after } of differences) {
    if (await repo.hidden.reason([path, oldPath], before, after)) continue;
    const [old, lines] = [
      splitLines(decode(await repo.contents(before?.oid))),
      splitLines(decode(await repo.contents(after?.oid))),
    ];
    for (const { newFrom, newTo } of lines.join().includes('\0') ? [] : changesBetween(old, lines)) {
      for (const [offset, line] of lines.slice(newFrom, newTo).entries()) {
        const fault = FAULTS.find(([pattern]) => pattern.test(line))?.[1];
        if (!fault) continue;
        repo.call.status = 2;
        await repo.call.print(
          `${path}:${newFrom + offset + 1}: ${fault}\n${fault.endsWith('.') ? `+${line}\n` : ''}`,
        );
      }
    }
  }
}

export const diff: Subcommand = async (repo, args) => {
  const options = parseOptions(args, `${DIFF_OPTIONS} cached|staged quiet exit-code check R`, {
    status: 129,
  });
  const { revisions, paths } = await splitOperands(repo, options);
  const [first, second] = revisions;
  const pathspec = new Pathspec(repo, paths);
  const index = pathspec.select(await repo.index());
  const [from, to] =
    first && (second || first.includes('..'))
      ? await endsOf(repo, second ? `${first}..${second}` : first)
      : [first && (await commitAt(repo, first)).oid];
  const before = from
    ? await repo.files(from)
    : options.has('cached')
      ? await repo.headFiles()
      : stagedIn(index);
  const after = to
    ? await repo.files(to)
    : options.has('cached')
      ? stagedIn(index)
      : await workingFiles(repo, index);
  const [left, right] = options.has('R') ? [after, before] : [before, after];
  const differences = await compare(
    repo,
    pathspec.select(left),
    pathspec.select(right),
    !options.has('no-renames'),
  );
  if (options.has('check')) return check(repo, differences);
  if (!options.has('quiet'))
    await repo.call.print(await formatDifferences(repo, differences, options, ['p']));
  if (options.has('quiet', 'exit-code') && differences.length > 0) repo.call.status = 1;
};
