import { sameBytes } from '../../../../common/bytes.ts';
import { quote } from '../../../../common/shell-quote.ts';
import type { Call, Tool } from '../../../shell/call.ts';
import { Failure, reasonOf } from '../../../shell/errors.ts';
import { isFolder, orMissing } from '../../../shell/files.ts';
import { formatTime } from '../../../shell/format.ts';
import { globRegex } from '../../../shell/glob.ts';
import { type Options, parseOptions } from '../../../shell/options.ts';
import { baseName, joinPath } from '../../../shell/paths.ts';
import { decode, looksBinary, splitAfterNewlines } from '../../../shell/text.ts';
import { type Change, changesBetween, marked, unifiedHunks, withoutSpace } from './changes.ts';

const OPTIONS = `u U= unified=? q|brief s|report-identical-files r|recursive N|new-file x|exclude= i|ignore-case w|ignore-all-space
  b|ignore-space-change B|ignore-blank-lines strip-trailing-cr a|text label= color=?`;

function normalFormat(before: string[], after: string[], changes: Change[]): string {
  const range = (from: number, to: number): string => (to - from > 1 ? `${from + 1},${to}` : `${to}`);
  const parts = changes.map(({ from, to, newFrom, newTo }) => {
    const kind = from === to ? 'a' : newFrom === newTo ? 'd' : 'c';
    const [removed, added] = [
      marked('< ', before.slice(from, to)),
      marked('> ', after.slice(newFrom, newTo)),
    ];
    return `${range(from, to)}${kind}${range(newFrom, newTo)}\n${removed}${kind === 'c' ? '---\n' : ''}${added}`;
  });
  return parts.join('');
}

async function contentsOf(call: Call, name: string, mayLack: boolean): Promise<Uint8Array> {
  try {
    return await call.read(name);
  } catch (error) {
    if (mayLack) return new Uint8Array();
    throw new Failure(`${name}: ${reasonOf(error)}`, 2);
  }
}

async function compareFiles(
  call: Call,
  options: Options,
  left: string,
  right: string,
  heading = '',
): Promise<void> {
  const [a, b] = [
    await contentsOf(call, left, options.has('N')),
    await contentsOf(call, right, options.has('N')),
  ];
  const binary = !options.has('a') && (looksBinary(a) || looksBinary(b));
  const linesOf = (bytes: Uint8Array): string[] =>
    splitAfterNewlines(
      options.has('strip-trailing-cr') ? decode(bytes).replaceAll('\r\n', '\n') : decode(bytes),
    );
  const [before, after] = binary ? [[], []] : [linesOf(a), linesOf(b)];
  const keys = (lines: string[]): string[] =>
    lines.map((line) => withoutSpace(options.has('i') ? line.toLowerCase() : line, options.last('w', 'b')));
  const changes = changesBetween(keys(before), keys(after)).filter(({ from, to, newFrom, newTo }) => {
    return (
      !options.has('B') ||
      [...before.slice(from, to), ...after.slice(newFrom, newTo)].some((line) => line !== '\n')
    );
  });
  if (binary ? sameBytes(a, b) : changes.length === 0)
    return call.print(options.has('s') ? `Files ${left} and ${right} are identical\n` : '');
  call.status ||= 1;
  if (options.has('q') || binary)
    return call.print(`${options.has('q') ? 'Files' : 'Binary files'} ${left} and ${right} differ\n`);
  if (!options.has('u', 'U', 'unified')) return call.print(heading + normalFormat(before, after, changes));
  const label = async (name: string, index: number): Promise<string> => {
    const time =
      name === '-' ? new Date() : ((await orMissing(call.fs.stat(call.path(name))))?.mtime ?? new Date(0));
    return options.all('label')[index] ?? `${name}\t${formatTime('%F %T.%N %z', time)}`;
  };
  const context = options.integer('U') ?? Number(options.get('unified') || 3);
  await call.print(
    `${heading}--- ${await label(left, 0)}\n+++ ${await label(right, 1)}\n${unifiedHunks(before, after, changes, context)}`,
  );
}

async function compareFolders(call: Call, options: Options, left: string, right: string): Promise<void> {
  const [inLeft = [], inRight = []] = [
    await orMissing(call.fs.readdir(call.path(left))),
    await orMissing(call.fs.readdir(call.path(right))),
  ];
  const flags = call.args.filter((arg) => !options.operands.includes(arg)).map(quote);
  for (const name of [...new Set([...inLeft, ...inRight])].sort()) {
    if (options.all('x').some((pattern) => globRegex(pattern).test(name))) continue;
    const [a, b] = [joinPath(left, name), joinPath(right, name)];
    if (!options.has('N') && inLeft.includes(name) !== inRight.includes(name)) {
      call.status ||= 1;
      await call.print(`Only in ${inLeft.includes(name) ? left : right}: ${name}\n`);
    } else if ((await isFolder(call.fs, call.path(a))) || (await isFolder(call.fs, call.path(b)))) {
      await (options.has('r')
        ? compareFolders(call, options, a, b)
        : call.print(`Common subdirectories: ${a} and ${b}\n`));
    } else await compareFiles(call, options, a, b, `${['diff', ...flags, a, b].join(' ')}\n`);
  }
}

export const diff: Tool = async (call) => {
  const options = parseOptions(call.args, OPTIONS, { status: 2 });
  const [left, right, extra] = options.operands;
  if (!left || !right || extra !== undefined) throw new Failure('needs two files or folders', 2);
  const [leftIsFolder, rightIsFolder] = [
    await isFolder(call.fs, call.path(left)),
    await isFolder(call.fs, call.path(right)),
  ];
  if (leftIsFolder && rightIsFolder) return compareFolders(call, options, left, right);
  await compareFiles(
    call,
    options,
    leftIsFolder ? joinPath(left, baseName(right)) : left,
    rightIsFolder ? joinPath(right, baseName(left)) : right,
  );
};

export const cmp: Tool = async (call) => {
  const options = parseOptions(call.args, 's|silent|quiet n|bytes=', { status: 2 });
  const [left, right = '-'] = options.operands;
  if (left === undefined) throw new Failure('missing operand', 2);
  const limit = options.integer('n');
  const [a, b] = [
    (await contentsOf(call, left, false)).subarray(0, limit),
    (await contentsOf(call, right, false)).subarray(0, limit),
  ];
  call.status = sameBytes(a, b) ? 0 : 1;
  if (call.status === 0 || options.has('s')) return;
  const index = a.findIndex((byte, at) => at < b.length && byte !== b[at]);
  if (index < 0)
    return call.complain(
      `EOF on ${a.length < b.length ? left : right} after byte ${Math.min(a.length, b.length)}`,
    );
  await call.print(
    `${left} ${right} differ: byte ${index + 1}, line ${a.subarray(0, index).filter((byte) => byte === 10).length + 1}\n`,
  );
};
