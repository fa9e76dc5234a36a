import { Failure } from '../../errors.ts';
import {
  type Conversion,
  fillFormat,
  formatFloat,
  formatInteger,
  formatTime,
  pad,
  unescape,
} from '../../format.ts';
import { decode, encode } from '../../text.ts';
import { bindReference } from '../assign.ts';
import type { Builtin } from './builtin.ts';

function quoteForReuse(text: string): string {
  if (text === '') return "''";
  if (/[\n\t\r]/.test(text))
    return `$'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'").replaceAll('\\"', '"')}'`;
  return text.replace(/[^\w@%+=:./\u0080-\uffff-]/g, '\\$&');
}

/** The format is used again and again until the arguments run out. */
function printf(format: string, args: string[]): { text: string; invalid: string[] } {
  const invalid: string[] = [];
  let used = 0;
  const next = (): string => args[used++] ?? '';

  function integer(): bigint {
    const arg = next();
    if (/^['"]/.test(arg)) return BigInt(arg.codePointAt(1) ?? 0);
    const [whole = '', sign, digits = '0'] = /^\s*([-+]?)(0x[\da-f]+|0[0-7]*|\d+)/i.exec(arg) ?? [];
    if (whole !== arg) invalid.push(arg);
    return BigInt(digits.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1n : 1n);
  }

  function convert(conversion: Conversion): string {
    const { type, precision } = conversion;
    const text = (value: string): string =>
      pad(precision === undefined ? value : decode(encode(value).subarray(0, precision)), conversion);
    if (/^[diouxX]$/.test(type)) return formatInteger(integer(), conversion);
    if (type === 's') return text(next());
    if (type === 'b') return text(unescape(next(), 'echo'));
    if (type === 'q') return text(quoteForReuse(next()));
    if (type === 'c') return pad(next().charAt(0), conversion);
    if (type.endsWith(')T')) {
      const seconds = Number(next() || -1);
      return text(formatTime(type.slice(1, -2), seconds < 0 ? new Date() : new Date(seconds * 1000)));
    }
    if (!/^[eEfFgG]$/.test(type)) throw new Failure(`\`${type || '%'}': invalid format character`);
    const arg = next();
    if (Number.isNaN(Number(arg))) invalid.push(arg);
    return formatFloat(Number(arg) || parseFloat(arg) || 0, conversion);
  }

  let text = '';
  do
    text += fillFormat(
      format,
      convert,
      () => Number(integer()),
      (literal) => unescape(literal, 'printf'),
    );
  while (used > 0 && used < args.length);
  return { text, invalid };
}

export const PRINTING: Record<string, Builtin> = {
  async echo(call) {
    const count = call.args.findIndex((arg) => !/^-[neE]+$/.test(arg)) >>> 0;
    const flags = call.args.slice(0, count).join('');
    const text = call.args.slice(count).join(' ') + (flags.includes('n') ? '' : '\n');
    await call.print(
      /e[^E]*$/.test(flags) ? unescape(text.replace(/^((?:[^\\]|\\[^c])*)\\c.*/s, '$1'), 'echo') : text,
    );
  },
  async printf(call, shell) {
    const target = call.args[0] === '-v' ? call.args[1] : undefined;
    const rest = call.args.slice(target === undefined ? 0 : 2);
    if (/^-./.test(rest[0] ?? '') && rest[0] !== '--')
      throw new Failure(`${rest[0]?.slice(0, 2)}: invalid option (write printf -- FORMAT)`, 2);
    const [format, ...args] = rest.slice(rest[0] === '--' ? 1 : 0);
    if (format === undefined) throw new Failure('usage: printf [-v var] format [arguments]', 2);
    const { text, invalid } = printf(format, args);
    for (const arg of invalid) await call.complain(`${arg}: invalid number`);
    if (target === undefined) await call.print(text);
    else bindReference(shell, target, text);
  },
};
