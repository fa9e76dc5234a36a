import { type Change, changesBetween, unifiedHunks, withoutSpace } from '../coreutils/diff/changes.ts';
import type { Options } from '../../shell/options.ts';
import { decode, encode, joinLines, looksBinary, plural, splitAfterNewlines } from '../../shell/text.ts';
import type { Difference } from './comparison.ts';
import type { Blob } from './index-file.ts';
import { SUBMODULE } from './objects.ts';
import { quotePath } from './pathspec.ts';
import { type Repository, short } from './repository.ts';

export const DIFF_OPTIONS = `p|u|patch s|no-patch stat=? shortstat numstat summary name-only name-status U|unified= w|ignore-all-space
  b|ignore-space-change diff-filter= M|find-renames=? no-renames no-color color=? no-ext-diff minimal no-prefix`;
export const DIFF_FORMATS = ['p', 's', 'stat', 'shortstat', 'numstat', 'summary', 'name-only', 'name-status'];

const STAT_WIDTH = 80;
const NO_OBJECT = '0000000';

interface Detail extends Difference {
  lines: [before: string[], after: string[]];
  changes: Change[];
  /** The sizes, if it is binary. */
  binary?: [number, number];
  /** Why its contents are not shown. */
  hidden?: string;
  added: number;
  deleted: number;
}

async function detailOf(repo: Repository, difference: Difference, options: Options): Promise<Detail> {
  const read = async (blob?: Blob): Promise<Uint8Array> =>
    blob?.mode === SUBMODULE ? encode(`Subproject commit ${blob.oid}\n`) : repo.contents(blob?.oid);
  const { path, oldPath } = difference;
  const hidden = await repo.hidden.reason([path, oldPath], difference.before, difference.after);
  if (hidden)
    return { ...difference, lines: [[], []], changes: [], binary: [0, 0], hidden, added: 0, deleted: 0 };
  const [a, b] = [await read(difference.before), await read(difference.after)];
  if (looksBinary(a) || looksBinary(b))
    return {
      ...difference,
      lines: [[], []],
      changes: [],
      binary: [a.length, b.length],
      added: 0,
      deleted: 0,
    };
  const [before, after] = [splitAfterNewlines(decode(a)), splitAfterNewlines(decode(b))];
  const keys = (lines: string[]): string[] => lines.map((line) => withoutSpace(line, options.last('w', 'b')));
  const changes = changesBetween(keys(before), keys(after));
  const [added, deleted] = changes.reduce(
    ([plus, minus], change) => [plus + change.newTo - change.newFrom, minus + change.to - change.from],
    [0, 0],
  );
  return { ...difference, lines: [before, after], changes, added, deleted };
}

const modeOf = (blob?: Blob): string => blob?.mode.toString(8) ?? '';

function patchOf(
  { status, path, oldPath, before, after, similarity, lines, changes, binary, hidden }: Detail,
  context: number,
  prefixed: boolean,
): string {
  const [a, b] = [quotePath(prefixed ? `a/${oldPath}` : oldPath), quotePath(prefixed ? `b/${path}` : path)];
  const header = [`diff --git ${a} ${b}`];
  if (status === 'A') header.push(`new file mode ${modeOf(after)}`);
  else if (status === 'D') header.push(`deleted file mode ${modeOf(before)}`);
  else if (before?.mode !== after?.mode)
    header.push(`old mode ${modeOf(before)}`, `new mode ${modeOf(after)}`);
  if (status === 'R')
    header.push(
      `similarity index ${similarity}%`,
      `rename from ${quotePath(oldPath)}`,
      `rename to ${quotePath(path)}`,
    );
  if (before?.oid === after?.oid) return joinLines(header);
  if (status === 'M' && !binary && changes.length === 0) return '';
  header.push(
    `index ${short(before?.oid ?? NO_OBJECT)}..${short(after?.oid ?? NO_OBJECT)}${before?.mode === after?.mode ? ` ${modeOf(after)}` : ''}`,
  );
  const [from, to] = [before ? a : '/dev/null', after ? b : '/dev/null'];
  if (hidden) header.push(`The contents of ${quotePath(path)} are not shown: ${hidden}.`);
  else if (binary) header.push(`Binary files ${from} and ${to} differ`);
  else if (changes.length > 0)
    header.push(...[`--- ${from}`, `+++ ${to}`].map((line) => (line.includes(' ', 4) ? `${line}\t` : line)));
  const heading = (line: number): string => {
    const found = lines[0].findLast((text, index) => index < line && /^[A-Za-z_$]/.test(text));
    return found ? ` ${found.slice(0, 80).trimEnd()}` : '';
  };
  return joinLines(header) + unifiedHunks(...lines, changes, context, heading);
}

/** A rename shows as `src/{old => new}/a.js`. */
function nameOf({ path, oldPath }: Difference): string {
  if (path === oldPath) return quotePath(path);
  const [from, to] = [oldPath.split(/(?<=\/)/), path.split(/(?<=\/)/)];
  let start = '';
  while (from.length > 1 && to.length > 1 && from[0] === to[0]) start += from.shift() && to.shift();
  const [left, right] = [from, to].map((parts) => `${start && '/'}${parts.join('')}`.split(/(?=\/)/)) as [
    string[],
    string[],
  ];
  let end = '';
  while (left.at(-1)?.startsWith('/') && left.at(-1) === right.at(-1))
    end = (left.pop() && right.pop()) + end;
  const middle = [left, right].map((parts) => parts.join('').replace(/^\//, '')).join(' => ');
  return start || end ? `${start}{${middle}}${end}` : middle;
}

function statOf(details: Detail[]): string[] {
  const most = details.reduce((largest, { added, deleted }) => Math.max(largest, added + deleted), 0);
  const numberWidth = Math.max(String(most).length, details.some((detail) => detail.binary) ? 3 : 0);
  const room = STAT_WIDTH - numberWidth - 6;
  let nameWidth = details.reduce((longest, detail) => Math.max(longest, nameOf(detail).length), 0);
  let graphWidth = most;
  if (nameWidth + graphWidth > room) {
    nameWidth = Math.min(nameWidth, room - Math.min(most, (STAT_WIDTH * 3) / 8 - numberWidth - 6));
    graphWidth = room - nameWidth;
  }
  const scale = (count: number): number =>
    most <= graphWidth || count === 0 ? count : 1 + Math.floor((count * (graphWidth - 1)) / most);
  return details.map((detail) => {
    const { added, deleted, binary } = detail;
    const full = nameOf(detail);
    const name = (
      full.length > nameWidth ? `...${full.slice(3 - nameWidth).replace(/^[^/]*\//, '/')}` : full
    ).padEnd(nameWidth);
    if (detail.hidden) return ` ${name} | not shown`;
    if (binary)
      return ` ${name} | ${'Bin'.padStart(numberWidth)}${detail.before?.oid === detail.after?.oid ? '' : ` ${binary[0]} -> ${binary[1]} bytes`}`;
    const total = Math.max(scale(added + deleted), added && deleted ? 2 : 0);
    const plus = added < deleted ? scale(added) : total - scale(deleted);
    return ` ${name} | ${String(added + deleted).padStart(numberWidth)} ${'+'.repeat(plus)}${'-'.repeat(total - plus)}`.trimEnd();
  });
}

function totalsOf(details: Detail[]): string {
  const sum = (key: 'added' | 'deleted'): number => details.reduce((total, detail) => total + detail[key], 0);
  const [added, deleted] = [sum('added'), sum('deleted')];
  return ` ${plural(details.length, 'file')} changed${added || !deleted ? `, ${plural(added, 'insertion')}(+)` : ''}${deleted || !added ? `, ${plural(deleted, 'deletion')}(-)` : ''}`;
}

function summaryOf(difference: Difference): string[] {
  const { status, before, after, similarity } = difference;
  if (status === 'R') return [` rename ${nameOf(difference)} (${similarity}%)`];
  if (status !== 'M')
    return [` ${status === 'A' ? 'create' : 'delete'} mode ${modeOf(before ?? after)} ${nameOf(difference)}`];
  return before?.mode === after?.mode
    ? []
    : [` mode change ${modeOf(before)} => ${modeOf(after)} ${nameOf(difference)}`];
}

/** Renders differences in the formats that the options ask for, or else in `otherwise`. */
export async function formatDifferences(
  repo: Repository,
  all: Difference[],
  options: Options,
  otherwise: string[],
): Promise<string> {
  const filter = options.get('diff-filter') ?? '';
  const differences = all.filter(
    ({ status }) =>
      !filter.includes(status.toLowerCase()) && (!/[A-Z]/.test(filter) || filter.includes(status)),
  );
  const wants = (format: string): boolean =>
    options.has(...DIFF_FORMATS) ? options.has(format) : otherwise.includes(format);
  if (differences.length === 0 || wants('s')) return '';
  if (wants('name-only')) return joinLines(differences.map(({ path }) => quotePath(path)));
  if (wants('name-status')) {
    return joinLines(
      differences.map(
        ({ status, similarity, oldPath, path }) =>
          `${status}${status === 'R' ? `${String(similarity).padStart(3, '0')}\t${quotePath(oldPath)}` : ''}\t${quotePath(path)}`,
      ),
    );
  }
  const details: Detail[] = [];
  for (const difference of differences) details.push(await detailOf(repo, difference, options));
  const overview = joinLines([
    ...(wants('numstat')
      ? details.map((one) => `${one.binary ? '-\t-' : `${one.added}\t${one.deleted}`}\t${nameOf(one)}`)
      : []),
    ...(wants('stat') ? statOf(details) : []),
    ...(wants('stat') || wants('shortstat') ? [totalsOf(details)] : []),
    ...(wants('summary') ? details.flatMap(summaryOf) : []),
  ]);
  const prefixed = !options.has('no-prefix') && (await repo.config('diff.noprefix')) !== 'true';
  const patch = wants('p')
    ? details.map((detail) => patchOf(detail, options.integer('U') ?? 3, prefixed)).join('')
    : '';
  const colours: Record<string, number> = { '+': 32, '-': 31, '@': 36 };
  const coloured =
    repo.call.stdout.terminal && !options.has('no-color')
      ? patch.replace(/^[-+@].*/gm, (line) => `\x1b[${colours[line.charAt(0)]}m${line}\x1b[m`)
      : patch;
  return overview + (overview && patch && '\n') + coloured;
}
