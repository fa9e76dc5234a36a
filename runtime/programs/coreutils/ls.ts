import type { Call, Tool } from '../../shell/call.ts';
import { entriesOf, orMissing, type Stat } from '../../shell/files.ts';
import { formatTime, humanSize } from '../../shell/format.ts';
import { globRegex } from '../../shell/glob.ts';
import { type Options, parseOptions } from '../../shell/options.ts';
import { joinPath } from '../../shell/paths.ts';
import { compareText } from '../../shell/text.ts';
import { modeText, sizeOf, usageOf } from './files/facts.ts';
import { compareVersions } from './sort.ts';

interface Item {
  name: string;
  path: string;
  stat: Stat;
}

const HALF_YEAR = 182 * 86_400_000;
const TIME_STYLES: Record<string, string> = {
  'long-iso': '%F %R',
  'full-iso': '%F %T.%N %z',
  iso: '%m-%d %R',
};

function sorted(items: Item[], options: Options): Item[] {
  const extension = ({ name }: Item): string => /\.[^.]*$/.exec(name)?.[0] ?? '';
  const orders: Record<string, (a: Item, b: Item) => number> = {
    t: (a, b) => b.stat.mtime.getTime() - a.stat.mtime.getTime(),
    S: (a, b) => sizeOf(b.stat) - sizeOf(a.stat),
    X: (a, b) => compareText(extension(a), extension(b)),
    v: (a, b) => compareVersions(a.name, b.name),
  };
  const order = orders[options.last('t', 'S', 'X', 'v') ?? ''];
  items.sort((a, b) => (order?.(a, b) || compareText(a.name, b.name)) * (options.has('r') ? -1 : 1));
  return options.has('group-directories-first')
    ? items.sort((a, b) => Number(b.stat.isDirectory) - Number(a.stat.isDirectory))
    : items;
}

function label(call: Call, { name, stat }: Item, options: Options): string {
  const [mark, colour] = stat.isDirectory
    ? ['/', 34]
    : stat.isSymbolicLink
      ? ['@', 36]
      : stat.mode & 0o111
        ? ['*', 32]
        : ['', 0];
  const marked = options.has('F')
    ? !(stat.isSymbolicLink && options.has('l'))
    : options.has('p') && stat.isDirectory;
  const coloured = colour && call.stdout.terminal && options.get('color') !== 'never';
  return (coloured ? `\x1b[1;${colour}m${name}\x1b[0m` : name) + (marked ? mark : '');
}

async function longLines(call: Call, items: Item[], options: Options): Promise<string[]> {
  const sizes = items.map(({ stat }) => (options.has('h') ? humanSize(sizeOf(stat)) : String(sizeOf(stat))));
  const width = sizes.reduce((widest, size) => Math.max(widest, size.length), 0);
  const style = options.has('full-time') ? 'full-iso' : (options.get('time-style') ?? '');
  const lines: string[] = [];
  for (const [index, item] of items.entries()) {
    const { stat, path } = item;
    const usual = Math.abs(Date.now() - stat.mtime.getTime()) < HALF_YEAR ? '%b %e %R' : '%b %e  %Y';
    const time = formatTime(
      style.startsWith('+') ? style.slice(1) : (TIME_STYLES[style] ?? usual),
      stat.mtime,
    );
    const target = stat.isSymbolicLink ? ` -> ${await call.fs.readlink(path)}` : '';
    lines.push(
      `${modeText(stat)} ${stat.isDirectory ? 2 : 1} user user ${sizes[index]?.padStart(width)} ${time} ${label(call, item, options)}${target}`,
    );
  }
  return lines;
}

async function show(call: Call, items: Item[], options: Options): Promise<void> {
  if (options.has('l', 'full-time')) return call.printLines(await longLines(call, items, options));
  const labels = items.map((item) => label(call, item, options));
  if (options.has('m')) return call.printLines([labels.join(', ')]);
  const cols = options.has('1') ? undefined : call.stdout.terminal?.cols;
  if (cols === undefined) return call.printLines(labels);
  const width = items.reduce((widest, { name }) => Math.max(widest, name.length), 0) + 2;
  const rows = Array.from(
    { length: Math.ceil(items.length / Math.max(1, Math.floor(cols / (width + 1)))) },
    () => '',
  );
  for (const [index, { name }] of items.entries())
    rows[index % rows.length] += labels[index] + ' '.repeat(width - name.length);
  await call.printLines(rows.map((row) => row.trimEnd()));
}

export const ls: Tool = async (call) => {
  const options = parseOptions(
    call.args,
    `a|all A|almost-all l 1 m d|directory F|classify p h|human-readable R|recursive r|reverse t S X v L|dereference
     I|ignore= color=? group-directories-first time-style= full-time`,
    { status: 2 },
  );
  const ignored = options.all('I').map((pattern) => globRegex(pattern));
  const itemAt = async (name: string, path: string, follow: boolean): Promise<Item> => {
    return {
      name,
      path,
      stat: (follow ? await orMissing(call.fs.stat(path)) : undefined) ?? (await call.fs.lstat(path)),
    };
  };
  const given: Item[] = [];
  for (const name of options.operands.length > 0 ? options.operands : ['.']) {
    const follow = options.has('L') || name.endsWith('/') || !options.has('l', 'd', 'F');
    await call.attempt(
      `cannot access '${name}'`,
      async () => given.push(await itemAt(name, call.path(name), follow)),
      2,
    );
  }
  const opens = (item: Item): boolean => item.stat.isDirectory && !options.has('d');
  const files = sorted(
    given.filter((item) => !opens(item)),
    options,
  );
  if (files.length > 0) await show(call, files, options);
  let gap = files.length > 0 ? '\n' : '';

  async function list(shown: string): Promise<void> {
    if (options.operands.length > 1 || options.has('R')) await call.print(`${gap}${shown}:\n`);
    gap = '\n';
    const names = (await entriesOf(call.fs, call.path(shown))).map(({ name }) => name);
    const items: Item[] = [];
    for (const name of options.last('a', 'A') === 'a' ? ['.', '..', ...names] : names) {
      if ((name.startsWith('.') && !options.has('a', 'A')) || ignored.some((regex) => regex.test(name)))
        continue;
      items.push(await itemAt(name, call.path(joinPath(shown, name)), options.has('L')));
    }
    const usage = items.reduce((sum, { stat }) => sum + usageOf(stat), 0);
    if (options.has('l', 'full-time'))
      await call.print(`total ${options.has('h') ? humanSize(usage) : usage / 1024}\n`);
    await show(call, sorted(items, options), options);
    for (const { name, stat } of options.has('R') ? items : []) {
      if (stat.isDirectory && name !== '.' && name !== '..') await list(joinPath(shown, name));
    }
  }
  for (const { name } of sorted(given.filter(opens), options)) await list(name);
};
