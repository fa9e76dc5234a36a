import type { Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { formatFloat, fillFormat, unescape } from '../../shell/format.ts';
import { parseOptions } from '../../shell/options.ts';
import { namedClass } from '../../shell/regex.ts';
import { readAll, readChunk } from '../../shell/streams.ts';
import { compareText, decode, encode, joinLines, splitAfterNewlines } from '../../shell/text.ts';

const uniq: Tool = async (call) => {
  const options = parseOptions(
    call.args,
    'c|count d|repeated D u|unique i|ignore-case f|skip-fields= s|skip-chars= w|check-chars=',
  );
  const [from = '-', to] = options.operands;
  const skipped = new RegExp(`^(?:[ \\t]*[^ \\t]*){${options.integer('f') ?? 0}}`);
  const [start, width, folds] = [options.integer('s'), options.integer('w'), options.has('i')];
  const keyOf = (line: string): string =>
    (folds ? line.toLowerCase() : line).replace(skipped, '').slice(start).slice(0, width);
  const groups: { key: string; lines: string[] }[] = [];
  for (const line of await call.allLines([from])) {
    const [last, key] = [groups.at(-1), keyOf(line)];
    if (last?.key === key) last.lines.push(line);
    else groups.push({ key, lines: [line] });
  }
  const shown = groups.flatMap(({ lines }) => {
    if (lines.length === 1 ? options.has('d', 'D') : options.has('u')) return [];
    return options.has('D')
      ? lines
      : `${options.has('c') ? `${String(lines.length).padStart(7)} ` : ''}${lines[0]}`;
  });
  await call.write(to ?? '/dev/stdout', joinLines(shown));
};

const cut: Tool = async (call) => {
  const options = parseOptions(
    call.args,
    'd|delimiter= f|fields= c|characters= b|bytes= s|only-delimited complement output-delimiter=',
  );
  const unit = options.last('f', 'c', 'b');
  if (!unit) throw new Failure('you must specify a list of bytes, characters, or fields');
  const ranges = (options.get(unit) ?? '').split(/[, ]/).map((range) => {
    const [, from, dash, to] = /^(\d*)(-?)(\d*)$/.exec(range) ?? [];
    if ((!from && !to) || from === '0')
      throw new Failure(`invalid list '${range}': positions are numbered from 1`);
    return { from: Number(from || 1), to: Number(dash ? to || Infinity : from) };
  });
  const complement = options.has('complement');
  const chosen = (_: unknown, index: number): boolean =>
    ranges.some(({ from, to }) => index + 1 >= from && index < to) !== complement;
  const delimiter = (options.get('d') ?? '\t') || '\0';
  if (delimiter.length > 1) throw new Failure('the delimiter must be a single character');
  await call.mapLines(options.operands, (line) => {
    if (unit !== 'f') return decode(encode(line).filter(chosen));
    if (!line.includes(delimiter)) return options.has('s') ? undefined : line;
    return line
      .split(delimiter)
      .filter(chosen)
      .join(options.get('output-delimiter') ?? delimiter);
  });
};

const ALL_BYTES = Array.from({ length: 256 }, (_, byte) => byte);

/** The bytes of a set such as `a-z[:digit:]\n`. `[x*]` repeats x up to `fillTo` bytes. */
function bytesOfSet(set: string, fillTo = 0): number[] {
  const one = String.raw`\\[0-7]{1,3}|\\?.`;
  const bytesOf = (text: string): number[] => [...encode(unescape(text, 'printf').replace(/^\\(?=.)/s, ''))];
  const items = set.matchAll(
    new RegExp(String.raw`\[:(\w+):\]|\[(${one})\*(\d*)\]|(${one})(?:-(${one}))?`, 'gsu'),
  );
  return [...items].flatMap(([whole, name, repeated, times, from = '', to]) => {
    if (name)
      return ALL_BYTES.filter(
        (byte) => byte < 128 && new RegExp(`[${namedClass(name)}]`, 'u').test(String.fromCharCode(byte)),
      );
    if (repeated) return Array.from({ length: Number(times) || fillTo }, () => bytesOf(repeated)).flat();
    if (to === undefined) return bytesOf(from);
    const [low = 0, high = 0] = [bytesOf(from)[0], bytesOf(to)[0]];
    if (high < low)
      throw new Failure(`range-endpoints of '${whole}' are in reverse collating sequence order`);
    return ALL_BYTES.slice(low, high + 1);
  });
}

const tr: Tool = async (call) => {
  const options = parseOptions(call.args, 'c|C|complement d|delete s|squeeze-repeats', {
    stopAtOperand: true,
  });
  const [first, second, extra] = options.operands;
  const deletes = options.has('d');
  if (first === undefined || (second === undefined && !options.has('d', 's')))
    throw new Failure('missing operand');
  if (extra !== undefined || (deletes && !options.has('s') && second !== undefined))
    throw new Failure(`extra operand '${extra ?? second}'`);
  const listed = bytesOfSet(first);
  const from = options.has('c') ? ALL_BYTES.filter((byte) => !listed.includes(byte)) : listed;
  const to = second === undefined ? from : bytesOfSet(second, from.length);
  if (to.length === 0 && from.length > 0)
    throw new Failure('when not truncating set1, string2 must be non-empty');
  const table = [...ALL_BYTES];
  for (const [index, byte] of from.entries()) table[byte] = deletes ? -1 : (to[index] ?? to.at(-1) ?? byte);
  const squeezed = new Set(options.has('s') ? to : []);
  let last = -1;
  for (let chunk; (chunk = await readChunk(call.stdin, call.signal));) {
    const changed = new Uint8Array(chunk.length);
    let length = 0;
    for (const byte of chunk) {
      const mapped = table[byte] ?? byte;
      if (mapped >= 0 && !(mapped === last && squeezed.has(mapped))) changed[length++] = last = mapped;
    }
    await call.print(changed.subarray(0, length));
  }
};

const paste: Tool = async (call) => {
  const options = parseOptions(call.args, 'd|delimiters= s|serial');
  const delimiters = [...unescape(options.get('d') ?? '\t', 'printf')].map((char) => char.replace('\0', ''));
  const join = (cells: string[]): string =>
    cells
      .map((cell, index) => (index === 0 ? '' : (delimiters[(index - 1) % delimiters.length] ?? '')) + cell)
      .join('');
  const names = options.operands.length > 0 ? options.operands : ['-'];
  const stdin = names.includes('-') ? await call.allLines([]) : [];
  const columns: string[][] = [];
  for (const name of names) columns.push(name === '-' ? stdin : await call.allLines([name]));
  if (options.has('s')) return call.printLines(columns.map(join));
  for (const column of new Set(columns)) column.reverse();
  const rows: string[] = [];
  while (columns.some((column) => column.length > 0))
    rows.push(join(columns.map((column) => column.pop() ?? '')));
  await call.printLines(rows);
};

const nl: Tool = async (call) => {
  const options = parseOptions(
    call.args,
    'b|body-numbering= n|number-format= w|number-width= s|number-separator= v|starting-line-number= i|line-increment=',
  );
  const [style = 't', format, separator = '\t'] = [options.get('b'), options.get('n'), options.get('s')];
  if (!/^[atn]$/.test(style)) throw new Failure(`unsupported numbering style '${style}'; use a, t or n`);
  const [width = 6, step = 1] = [options.integer('w'), options.integer('i')];
  let number = (options.integer('v') ?? 1) - step;
  await call.mapLines(options.operands, (line) => {
    if (style === 'n' || (style === 't' && line === '')) return ' '.repeat(width + separator.length) + line;
    const digits = String((number += step));
    return (
      (format === 'ln' ? digits.padEnd(width) : digits.padStart(width, format === 'rz' ? '0' : ' ')) +
      separator +
      line
    );
  });
};

const comm: Tool = async (call) => {
  const options = parseOptions(call.args, '1 2 3');
  if (options.operands.length !== 2) throw new Failure('needs two files');
  const files: string[][] = [];
  for (const name of options.operands) files.push((await call.allLines([name])).reverse());
  const [left = [], right = []] = files;
  const unsorted = files.findIndex((lines) => lines.some((line, index) => line < (lines[index + 1] ?? '')));
  const shown = ['1', '2', '3'].filter((column) => !options.has(column));
  const rows: string[] = [];
  while (left.length + right.length > 0) {
    const [a, b] = [left.at(-1), right.at(-1)];
    const order = a === undefined ? 1 : b === undefined ? -1 : compareText(a, b);
    const column = shown.indexOf(order < 0 ? '1' : order > 0 ? '2' : '3');
    if (order <= 0) left.pop();
    if (order >= 0) right.pop();
    if (column >= 0) rows.push('\t'.repeat(column) + (order > 0 ? b : a));
  }
  await call.printLines(rows);
  if (unsorted >= 0) await call.complain(`file ${unsorted + 1} is not in sorted order`);
};

const seq: Tool = async (call) => {
  const firstNumber = call.args.findIndex(
    (arg, index) => /^-[\d.]/.test(arg) && !/^-[sf]$/.test(call.args[index - 1] ?? ''),
  );
  const dashes = firstNumber >= 0 && !call.args.includes('--');
  const options = parseOptions(
    dashes ? call.args.toSpliced(firstNumber, 0, '--') : call.args,
    's|separator= w|equal-width f|format=',
  );
  const { operands } = options;
  const invalid = operands.find((operand) => operand === '' || Number.isNaN(Number(operand)));
  if (invalid !== undefined) throw new Failure(`invalid floating point argument: '${invalid}'`);
  if (operands.length < 1 || operands.length > 3) throw new Failure('needs one to three numbers');
  const [first = '1', step = '1'] = operands.slice(0, -1);
  const last = Number(operands.at(-1));
  if (Number(step) === 0) throw new Failure("invalid Zero increment value: '0'");
  const places = Math.max(...[first, step].map((text) => text.split('.')[1]?.length ?? 0));
  const width = options.has('w')
    ? Math.max(first.length, last.toFixed(places).length, operands.at(-1)?.length ?? 0)
    : 0;
  const [format, separator = '\n'] = [options.get('f'), options.get('s')];
  const show = (value: number): string =>
    fillFormat(
      format ?? `%0${width}.${places}f`,
      (conversion) => formatFloat(value, conversion),
      () => 0,
    );
  const count = Math.floor((last - Number(first)) / Number(step) + 1e-9) + 1;
  const plain = format === undefined && width === 0 && places === 0;
  for (let done = 0; done < count; done += 4096) {
    const values = Array.from(
      { length: Math.min(4096, count - done) },
      (_, index) => Number(first) + (done + index) * Number(step),
    );
    await call.print(
      values.map(plain ? String : show).join(separator) + (done + 4096 < count ? separator : '\n'),
    );
  }
};

export const LINE_TOOLS = {
  uniq,
  cut,
  tr,
  paste,
  nl,
  comm,
  seq,
  rev: (call) => call.mapLines(parseOptions(call.args, '').operands, (line) => [...line].reverse().join('')),
  tac: (call) =>
    call.eachInput(parseOptions(call.args, '').operands, async (input) => {
      await call.print(
        splitAfterNewlines(decode(await readAll(input, call.signal)))
          .reverse()
          .join(''),
      );
    }),
  async yes(call) {
    const lines = encode(`${call.args.join(' ') || 'y'}\n`.repeat(1024));
    for (;;) await call.print(lines);
  },
  async shuf(call) {
    const options = parseOptions(call.args, 'n|head-count= e|echo i|input-range=');
    const [low = 0, high = -1] = options.get('i')?.split('-').map(Number) ?? [];
    const range = Array.from({ length: high - low + 1 }, (_, index) => String(low + index));
    const lines = options.has('i')
      ? range
      : options.has('e')
        ? options.operands
        : await call.allLines(options.operands);
    const shuffled = lines.map((line) => ({ line, rank: Math.random() })).sort((a, b) => a.rank - b.rank);
    await call.printLines(shuffled.slice(0, options.integer('n')).map(({ line }) => line));
  },
  async dos2unix(call) {
    const { operands } = parseOptions(call.args, 'q|quiet');
    await call.eachInput(operands, async (input, name) => {
      const text = decode(await readAll(input, call.signal)).replaceAll('\r\n', '\n');
      await call.write(name === '-' ? '/dev/stdout' : name, text);
    });
  },
} satisfies Record<string, Tool>;
