import type { Call } from '../../call.ts';
import { Failure, Killed, throwIfKilled } from '../../errors.ts';
import type { Input } from '../../host.ts';
import { type Options, parseOptions } from '../../options.ts';
import { withDeadline } from '../../processes.ts';
import { inputAt, readAll, readThrough } from '../../streams.ts';
import { decode, encode, splitLines } from '../../text.ts';
import { bindReference } from '../assign.ts';
import { DEFAULT_IFS, type Piece, splitFields, textOf } from '../fields.ts';
import type { Builtin } from './builtin.ts';

const ALARM = 14;

const inputFor = (call: Call, options: Options): Input =>
  inputAt(call.descriptors, options.integer('u') ?? 0);
const delimiterFor = (options: Options): string => (options.get('d') ?? '\n').charAt(0) || '\0';

/** `complete` is false when the input ended before the delimiter came. */
async function readRecord(
  input: Input,
  options: Options,
  signal: AbortSignal,
): Promise<{ text: string; complete: boolean }> {
  const end = delimiterFor(options);
  const limit = options.integer('n');
  const whole = decode((await readThrough(input, signal, end.charCodeAt(0), 'first')) ?? new Uint8Array());
  if (limit !== undefined && [...whole].length >= limit + (whole.endsWith(end) ? 1 : 0)) {
    const text = [...whole].slice(0, limit).join('');
    input.unread(encode(whole.slice(text.length)));
    return { text, complete: true };
  }
  if (!whole.endsWith(end)) return { text: whole, complete: false };
  const text = whole.slice(0, -1);
  if (options.has('r') || !/(?<!\\)(\\\\)*\\$/.test(text)) return { text, complete: true };
  const rest = await readRecord(input, options, signal);
  return { ...rest, text: text.slice(0, -1) + rest.text };
}

/** One value for each of `count` names: the last takes the rest of the line. */
function distribute(pieces: Piece[], ifs: string, count: number): string[] {
  const fields = splitFields(pieces, ifs).map(textOf);
  if (fields.length <= count) return fields;
  const spaces = [...ifs].filter((char) => DEFAULT_IFS.includes(char)).join('');
  const leading = new RegExp(`^[${spaces}]+`);
  let rest = textOf(pieces).replace(leading, '');
  const values = fields.slice(0, count - 1);
  for (const value of values) {
    rest = rest.slice(value.length).replace(leading, '');
    if (ifs.includes(rest.charAt(0))) rest = rest.slice(1).replace(leading, '');
  }
  return [...values, rest.replace(new RegExp(`[${spaces}]+$`), '')];
}

const mapfile: Builtin = async (call, shell) => {
  const options = parseOptions(call.args, 't d= n= s= u=', { status: 2 });
  const end = delimiterFor(options);
  const text = decode(await readAll(inputFor(call, options), call.signal));
  const keepsEnd = !options.has('t') && end !== '\0';
  const lines = splitLines(text, end).map((line, index, all) =>
    keepsEnd && (index < all.length - 1 || text.endsWith(end)) ? line + end : line,
  );
  shell.variables.setArray(
    options.operands[0] ?? 'MAPFILE',
    lines.slice(options.integer('s')).slice(0, options.integer('n') || undefined),
  );
};

export const READING: Record<string, Builtin> = {
  async read(call, shell) {
    const options = parseOptions(call.args, 'r s e a= d= n|N= p= t= u=', { stopAtOperand: true, status: 2 });
    const input = inputFor(call, options);
    if (input.kind === 'interactive') await call.printError(options.get('p') ?? '');
    const work = (signal: AbortSignal): ReturnType<typeof readRecord> => readRecord(input, options, signal);
    let record = { text: '', complete: false };
    try {
      const seconds = Number(options.get('t'));
      record = await (seconds
        ? withDeadline(call.system.processes, call.signal, seconds * 1000, ALARM, work)
        : work(call.signal));
      call.status = record.complete ? 0 : 1;
    } catch (error) {
      throwIfKilled(call.signal);
      if (!(error instanceof Killed)) throw error;
      call.status = error.status;
    }
    const stretches = options.has('r') ? [record.text] : record.text.split(/\\(.?)/s);
    const pieces = stretches.map((text, index): Piece => ({ kind: index % 2 ? 'quoted' : 'expanded', text }));
    const ifs = shell.variables.get('IFS') ?? DEFAULT_IFS;
    const [array, names] = [options.get('a'), options.operands];
    if (array !== undefined) return shell.variables.setArray(array, splitFields(pieces, ifs).map(textOf));
    if (names.length === 0) return bindReference(shell, 'REPLY', textOf(pieces));
    const values = distribute(pieces, ifs, names.length);
    for (const [index, name] of names.entries()) bindReference(shell, name, values[index] ?? '');
  },
  mapfile,
  readarray: mapfile,
  async getopts(call, shell) {
    const [spec, name, ...given] = call.args;
    if (spec === undefined || name === undefined)
      throw new Failure('usage: getopts optstring name [arg ...]', 2);
    const args = given.length > 0 ? given : shell.positional;
    let index = Number(shell.variables.get('OPTIND') ?? 1);
    const word = args[index - 1] ?? '';
    function answer(letter: string, argument?: string): void {
      shell.variables.set('OPTIND', String(index));
      bindReference(shell, name ?? '', letter);
      if (argument === undefined) shell.variables.unset('OPTARG');
      else shell.variables.set('OPTARG', argument);
    }
    if (!/^-./.test(word) || word === '--') {
      if (word === '--') index++;
      call.status = 1;
      return answer('?');
    }
    const letter = word.charAt(shell.optionOffset++);
    const attached = word.slice(shell.optionOffset);
    const known = letter !== ':' && spec.includes(letter);
    const takesValue = known && spec.includes(`${letter}:`);
    if (takesValue || attached === '') [index, shell.optionOffset] = [index + 1, 1];
    const value = takesValue ? attached || args[index++ - 1] : undefined;
    if (known && (!takesValue || value !== undefined)) return answer(letter, value);
    if (spec.startsWith(':')) return answer(known ? ':' : '?', letter);
    await call.printError(
      `${shell.name}: ${known ? 'option requires an argument' : 'illegal option'} -- ${letter}\n`,
    );
    answer('?');
  },
};
