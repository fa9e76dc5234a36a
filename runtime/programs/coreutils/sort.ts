import type { Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { parseOptions } from '../../shell/options.ts';
import { compareText, joinLines } from '../../shell/text.ts';

type Compare = (a: string, b: string) => number;

const numberIn = (text: string): number => parseFloat(/^\s*-?\d*\.?\d*/.exec(text)?.[0] ?? '') || 0;
const unitIn = (text: string): number =>
  'KMGTP'.indexOf(/^\s*-?[\d.]+([kKMGTP])/.exec(text)?.[1]?.toUpperCase() ?? '?');
const monthIn = (text: string): number =>
  'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ').indexOf(text.trim().slice(0, 3).toLowerCase());
const generalIn = (text: string): number =>
  Number.isNaN(parseFloat(text)) ? -Number.MAX_VALUE : parseFloat(text);

/** Runs of digits compare as numbers, and letters come before other characters. */
export function compareVersions(a: string, b: string): number {
  const key = (text: string): string =>
    text.replace(/\d+|[^\da-zA-Z]/g, (run) =>
      /\d/.test(run) ? `\x02${run.padStart(30, '0')}` : run === '~' ? '\0' : `\x7f${run}`,
    ) + '\x01';
  return compareText(key(a), key(b));
}

const ORDERS: Record<string, Compare> = {
  n: (a, b) => numberIn(a) - numberIn(b),
  g: (a, b) => generalIn(a) - generalIn(b),
  h: (a, b) => unitIn(a) - unitIn(b) || numberIn(a) - numberIn(b),
  M: (a, b) => monthIn(a) - monthIn(b),
  V: compareVersions,
};

interface Key {
  extract(line: string): string;
  compare: Compare;
}

function parseKey(spec: string, separator: string | undefined, globalFlags: string): Key {
  const match = /^([1-9]\d*)(?:\.(\d+))?([bdfghMnrV]*)(?:,(\d+)(?:\.(\d+))?([bdfghMnrV]*))?$/.exec(spec);
  if (!match) throw new Failure(`invalid field specification '${spec}'`, 2);
  const [, firstField, firstChar = '1', firstFlags = '', lastField, lastChar, lastFlags = ''] = match;
  const flags = firstFlags + lastFlags || globalFlags;
  const order = ORDERS[[...flags].find((flag) => flag in ORDERS) ?? ''] ?? compareText;
  return {
    compare: flags.includes('r') ? (a, b) => order(b, a) : order,
    extract(line) {
      // Without -t, the blanks before a field belong to it.
      const fields = separator ? line.split(separator) : line.split(/(?<=[^ \t])(?=[ \t])/);
      const endOf = (field: number): number => fields.slice(0, field).join(separator ?? '').length;
      const startOf = (field: number): number => {
        const start = field === 1 ? 0 : endOf(field - 1) + (separator ? 1 : 0);
        return flags.includes('b') ? line.length - line.slice(start).trimStart().length : start;
      };
      const end =
        lastField &&
        (Number(lastChar) ? startOf(Number(lastField)) + Number(lastChar) : endOf(Number(lastField)));
      const text = line.slice(
        startOf(Number(firstField)) + Number(firstChar) - 1,
        end === '' ? undefined : end,
      );
      const kept = flags.includes('d') ? text.replace(/[^\p{L}\d \t]/gu, '') : text;
      return flags.includes('f') ? kept.toUpperCase() : kept;
    },
  };
}

export const sort: Tool = async (call) => {
  const options = parseOptions(
    call.args,
    `b|ignore-leading-blanks d|dictionary-order f|ignore-case g|general-numeric-sort h|human-numeric-sort M|month-sort
     n|numeric-sort r|reverse V|version-sort k|key= t|field-separator= u|unique s|stable o|output= c|check C z|zero-terminated m|merge`,
    { status: 2 },
  );
  const separator = options.get('t')?.replace('\\0', '\0');
  if (separator !== undefined && separator.length !== 1)
    throw new Failure(`multi-character tab '${separator}'`, 2);
  const flags = [...'bdfghMnrV'].filter((flag) => options.has(flag)).join('');
  const keys = (options.has('k') ? options.all('k') : ['1']).map((spec) => parseKey(spec, separator, flags));
  const end = options.has('z') ? '\0' : '\n';
  const rows = (await call.allLines(options.operands, end)).map((line) => ({
    line,
    keys: keys.map((key) => key.extract(line)),
  }));
  if (call.status !== 0) throw new Failure('nothing was sorted', 2);
  const lastResort = options.has('u', 's') ? 0 : options.has('r') ? -1 : 1;
  function compare(a: (typeof rows)[number], b: (typeof rows)[number]): number {
    for (const [index, key] of keys.entries()) {
      const order = key.compare(a.keys[index] ?? '', b.keys[index] ?? '');
      if (order) return order;
    }
    return lastResort * compareText(a.line, b.line);
  }
  const orderAt = (index: number): number => {
    const [before, row] = [rows[index - 1], rows[index]];
    return before && row ? compare(before, row) : -1;
  };
  if (options.has('c', 'C')) {
    const index = rows.findIndex((_, at) => orderAt(at) > (options.has('u') ? -1 : 0));
    if (index >= 0 && options.has('c'))
      await call.complain(`${options.operands[0] ?? '-'}:${index + 1}: disorder: ${rows[index]?.line}`);
    call.status = index < 0 ? 0 : 1;
    return;
  }
  rows.sort(compare);
  const kept = options.has('u') ? rows.filter((_, index) => orderAt(index) !== 0) : rows;
  await call.write(
    options.get('o') ?? '/dev/stdout',
    joinLines(
      kept.map((row) => row.line),
      end,
    ),
  );
};
