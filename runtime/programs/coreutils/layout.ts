import type { Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { parseOptions } from '../../shell/options.ts';
import { encode, joinLines, splitAfterNewlines } from '../../shell/text.ts';
import { parseSize } from './slices.ts';

export const column: Tool = async (call) => {
  const options = parseOptions(call.args, 't|table s|separator= o|output-separator=');
  if (!options.has('t')) throw new Failure('only column -t is supported in this sandbox');
  const separators = options.get('s');
  const cellsOf = (line: string): string[] =>
    separators
      ? line.split(new RegExp(`[${separators.replace(/[\\\]^-]/g, '\\$&')}]`))
      : line.trim().split(/\s+/);
  const rows = (await call.allLines(options.operands)).filter((line) => line.trim() !== '').map(cellsOf);
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  await call.printLines(
    rows.map((row) =>
      widths
        .map((width, index) => (row[index] ?? '').padEnd(index < widths.length - 1 ? width : 0))
        .join(options.get('o') ?? '  '),
    ),
  );
};

export const fold: Tool = async (call) => {
  const options = parseOptions(call.args, 'w|width= s|spaces', { number: 'w' });
  const width = options.integer('w') ?? 80;
  if (width < 1) throw new Failure(`invalid number of columns: '${width}'`);
  const piece = new RegExp(
    `.{1,${width}}$|${options.has('s') ? `.{0,${width - 1}}[ \\t]|` : ''}.{${width}}`,
    'gsu',
  );
  await call.mapLines(options.operands, (line) => line.match(piece)?.join('\n') ?? '');
};

export const expand: Tool = async (call) => {
  const options = parseOptions(call.args, 't|tabs=', { number: 't' });
  const size = options.integer('t') || 8;
  await call.mapLines(options.operands, (line) =>
    line.split('\t').reduce((left, right) => left + ' '.repeat(size - (left.length % size)) + right),
  );
};

export const join: Tool = async (call) => {
  const options = parseOptions(call.args, 't= 1= 2= j= a= v=');
  if (options.operands.length !== 2) throw new Failure('needs two files');
  const separator = options.get('t');
  const sides: string[][][] = [];
  for (const [index, name] of options.operands.entries()) {
    const key = (options.integer(String(index + 1)) ?? options.integer('j') ?? 1) - 1;
    const rows = (await call.allLines([name])).map((line) =>
      separator ? line.split(separator) : line.trim().split(/[ \t]+/),
    );
    sides.push(rows.map((cells) => [cells[key] ?? '', ...cells.toSpliced(key, 1)]));
  }
  const [left = [], right = []] = sides;
  const unpaired = [...options.all('a'), ...options.all('v')];
  const takeRun = (rows: string[][], key: string): string[][] =>
    rows.splice(0, rows.findIndex((row) => row[0] !== key) >>> 0);
  const sorted = sides.every((rows) =>
    rows.every((row, index) => (rows[index - 1]?.[0] ?? '') <= (row[0] ?? '')),
  );
  let lonely = false;
  while (left.length + right.length > 0) {
    const [key = ''] = [left[0]?.[0], right[0]?.[0]].sort();
    const [a, b] = [takeRun(left, key), takeRun(right, key)];
    const paired = a.length > 0 && b.length > 0;
    lonely ||= !paired;
    const pairs = options.has('v') ? [] : a.flatMap((row) => b.map((other) => [...row, ...other.slice(1)]));
    const rows = paired ? pairs : unpaired.includes(a.length > 0 ? '1' : '2') ? [...a, ...b] : [];
    await call.printLines(rows.map((row) => row.join(separator ?? ' ')));
  }
  if (lonely && !sorted) throw new Failure('input is not in sorted order');
};

export const split: Tool = async (call) => {
  const options = parseOptions(
    call.args,
    'l|lines= b|bytes= d|numeric-suffixes a|suffix-length= additional-suffix=',
    { number: 'l' },
  );
  const [name = '-', prefix = 'x'] = options.operands;
  const whole = options.has('b') ? await call.read(name) : splitAfterNewlines(await call.readText(name));
  const [size, length = 2, radix] = [
    parseSize(options.get('b') ?? options.get('l') ?? '1000'),
    options.integer('a'),
    options.has('d') ? 10 : 26,
  ];
  if (whole.length > size * radix ** length) throw new Failure('output file suffixes exhausted; use -a');
  for (let index = 0; index * size < whole.length; index++) {
    const digits = index.toString(radix).padStart(length, '0');
    const suffix =
      radix === 10 ? digits : digits.replace(/./g, (digit) => (parseInt(digit, 26) + 10).toString(36));
    const part = whole.slice(index * size, (index + 1) * size);
    await call.write(
      prefix + suffix + (options.get('additional-suffix') ?? ''),
      Array.isArray(part) ? encode(part.join('')) : part,
    );
  }
};

export const strings: Tool = async (call) => {
  const options = parseOptions(call.args, 'n= a', { number: 'n' });
  const runs = new RegExp(`[\\t -~]{${options.integer('n') ?? 4},}`, 'g');
  await call.print(
    joinLines((await call.allLines(options.operands)).flatMap((line) => line.match(runs) ?? [])),
  );
};
