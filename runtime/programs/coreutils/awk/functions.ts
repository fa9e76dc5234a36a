import { Failure } from '../../../shell/errors.ts';
import { formatTime } from '../../../shell/format.ts';
import type { Regex } from '../../../shell/regex.ts';
import type { Channels } from './channels.ts';
import { type Expression, isTarget, type Target } from './parse.ts';
import { fromInput, type State, type Table, toNumber, type Value } from './state.ts';

export interface Slot {
  get(): Value;
  set(value: Value): void;
}

export interface Evaluator {
  readonly state: State;
  readonly channels: Channels;
  evaluate(expression: Expression): Promise<Value>;
  regexOf(expression: Expression): Promise<Regex>;
  slotOf(target: Target): Promise<Slot>;
}

const RECORD: Target = { type: 'field', index: { type: 'constant', value: 0 } };
const MATH: Record<string, (...numbers: number[]) => number> = {
  int: Math.trunc,
  sqrt: Math.sqrt,
  exp: Math.exp,
  log: Math.log,
  sin: Math.sin,
  cos: Math.cos,
  atan2: Math.atan2,
  rand: Math.random,
  srand: () => 0,
  systime: () => Math.floor(Date.now() / 1000),
};

function replaceAll(text: string, matches: RegExpExecArray[], template: string, groups: boolean): string {
  const fill = (match: RegExpExecArray): string =>
    template.replace(/\\[\\&\d]|&/g, (token) =>
      token === '&'
        ? match[0]
        : !/\d/.test(token)
          ? token.charAt(1)
          : groups
            ? (match[Number(token[1])] ?? '')
            : token,
    );
  return matches.reduceRight(
    (rest, match) => rest.slice(0, match.index) + fill(match) + rest.slice(match.index + match[0].length),
    text,
  );
}

/** POSIX's functions, and those of gawk that are in common use. */
export async function callBuiltin(evaluator: Evaluator, name: string, args: Expression[]): Promise<Value> {
  const { state, channels } = evaluator;
  const argument = (index: number): Expression => args[index] ?? RECORD;
  const text = async (index: number): Promise<string> =>
    state.text(await evaluator.evaluate(argument(index)));
  const number = async (index: number): Promise<number> =>
    toNumber(await evaluator.evaluate(argument(index)));
  function table(index: number): Table {
    const array = argument(index);
    if (array.type !== 'variable') throw new Failure(`${name} needs an array`, 2);
    return state.table(array.name);
  }
  function refill(index: number, values: Value[], first = 1): number {
    table(index).clear();
    for (const [at, value] of values.entries()) table(index).set(String(first + at), value);
    return values.length;
  }
  async function values(): Promise<Value[]> {
    const results: Value[] = [];
    for (const arg of args) results.push(await evaluator.evaluate(arg));
    return results;
  }

  const math = MATH[name];
  if (math) return math(...(await values()).map(toNumber));
  switch (name) {
    case 'length': {
      const [subject] = args;
      const isArray = subject?.type === 'variable' && state.get(subject.name) === undefined;
      return isArray ? table(0).size : [...(await text(0))].length;
    }
    case 'substr': {
      const [whole, start] = [await text(0), Math.round(await number(1))];
      const end = args[2] ? start + Math.round(await number(2)) : Infinity;
      return whole.slice(Math.max(start - 1, 0), Math.max(end - 1, 0));
    }
    case 'index':
      return (await text(0)).indexOf(await text(1)) + 1;
    case 'tolower':
      return (await text(0)).toLowerCase();
    case 'toupper':
      return (await text(0)).toUpperCase();
    case 'sprintf': {
      const [format, ...rest] = await values();
      return state.format(state.text(format), rest);
    }
    case 'split': {
      const separator = !args[2]
        ? state.setting('FS')
        : args[2].type === 'regex'
          ? await evaluator.regexOf(args[2])
          : await text(2);
      return refill(1, state.split(await text(0), separator).map(fromInput));
    }
    case 'match': {
      const match = (await evaluator.regexOf(argument(1))).find(await text(0));
      if (args[2])
        refill(
          2,
          Array.from(match ?? [], (group) => fromInput(group ?? '')),
          0,
        );
      state.set('RSTART', (match?.index ?? -1) + 1);
      state.set('RLENGTH', match?.[0].length ?? -1);
      return state.get('RSTART');
    }
    case 'sub':
    case 'gsub': {
      const target = argument(2);
      if (!isTarget(target)) throw new Failure(`${name} cannot change its third argument`, 2);
      const [regex, template, slot] = [
        await evaluator.regexOf(argument(0)),
        await text(1),
        await evaluator.slotOf(target),
      ];
      const subject = state.text(slot.get());
      const matches = regex.findAll(subject).slice(0, name === 'sub' ? 1 : undefined);
      if (matches.length > 0) slot.set(replaceAll(subject, matches, template, false));
      return matches.length;
    }
    case 'gensub': {
      const [regex, template, which, subject] = [
        await evaluator.regexOf(argument(0)),
        await text(1),
        await text(2),
        await text(3),
      ];
      return replaceAll(
        subject,
        regex.findAll(subject).filter((_, index) => /^g/i.test(which) || index + 1 === Number(which)),
        template,
        true,
      );
    }
    case 'strftime':
      return formatTime(await text(0), args[1] ? new Date((await number(1)) * 1000) : new Date());
    case 'system':
      return channels.run(await text(0));
    case 'close':
      return channels.close(await text(0));
    case 'fflush':
      await channels.flush();
      return 0;
    default:
      throw new Failure(`function ${name} never defined`, 2);
  }
}
