import type { ParameterExpansionPart, ParameterOperation, Word } from 'unbash';
import { Failure } from '../errors.ts';
import { unescape } from '../format.ts';
import { globRegex, globSource } from '../glob.ts';
import { calculate, keyFor, parseReference } from './arithmetic.ts';
import { DEFAULT_IFS, patternOf, type Piece, textOf } from './fields.ts';
import { Fatal, type Shell } from './shell.ts';
import { keysOf, valuesOf } from './variables.ts';

export type Parameter = Pick<ParameterExpansionPart, 'text' | 'parameter'> & Partial<ParameterExpansionPart>;
export type ExpandOperand = (word: Word, quoted: boolean) => Promise<Piece[]>;

interface Value {
  /** Empty when unset. */
  items: string[];
  /** Set for `$@`, `$*` and whole arrays. */
  spread?: string;
}

function lookUp(shell: Shell, name: string, subscript: string | undefined): Value {
  if (name === '@' || name === '*') return { items: shell.positional, spread: name };
  const variable = shell.variables.find(name);
  if (name === 'FUNCNAME' && subscript) {
    if ('@*'.includes(subscript)) return { items: shell.callStack, spread: subscript };
    return { items: shell.callStack.slice(Number(subscript), Number(subscript) + 1) };
  }
  if (subscript === '@' || subscript === '*') return { items: valuesOf(variable), spread: subscript };
  const key = subscript === undefined ? '0' : keyFor(shell, name, subscript);
  const value = variable?.items.get(key) ?? (key === '0' ? shell.computed(name) : undefined);
  return { items: value === undefined ? [] : [value] };
}

function remove(value: string, operator: string, regex: RegExp): string {
  const fromStart = operator.startsWith('#');
  const ascending = (operator.length === 1) === fromStart;
  for (let step = 0; step <= value.length; step++) {
    const cut = ascending ? step : value.length - step;
    if (regex.test(fromStart ? value.slice(0, cut) : value.slice(cut)))
      return fromStart ? value.slice(cut) : value.slice(0, cut);
  }
  return value;
}

function replace(value: string, operator: string, pattern: string, replacement: Piece[]): string {
  if (pattern === '' && !/[#%]/.test(operator)) return value;
  const source = `${operator === '/#' ? '^' : ''}${globSource(pattern)}${operator === '/%' ? '$' : ''}`;
  return value.replace(new RegExp(source, operator === '//' ? 'gsu' : 'su'), (match) => {
    if (match === '' && value !== '' && operator === '//') return '';
    return replacement
      .map(({ kind, text }) => (kind === 'quoted' ? text : text.split('&').join(match)))
      .join('');
  });
}

function changeCase(value: string, operator: string, only: RegExp): string {
  return value.replace(operator.length === 2 ? /./gsu : /^./su, (char) => {
    if (!only.test(char)) return char;
    return operator.startsWith('^') ? char.toUpperCase() : char.toLowerCase();
  });
}

const TRANSFORMS: Record<string, (value: string) => string> = {
  Q: (value) => `'${value.replaceAll("'", "'\\''")}'`,
  E: (value) => unescape(value, 'printf'),
  U: (value) => value.toUpperCase(),
  L: (value) => value.toLowerCase(),
  u: (value) => changeCase(value, '^', /./),
};

function slice<T>(items: T[], offset: number, length: number | undefined): T[] {
  const start = offset < 0 ? items.length + offset : offset;
  if (start < 0) return [];
  return items.slice(start, length === undefined || length < 0 ? length : start + length);
}

async function operate(
  shell: Shell,
  part: Parameter,
  operation: ParameterOperation,
  value: Value,
  expand: ExpandOperand,
): Promise<string[]> {
  const pattern = async (word: Word): Promise<string> => patternOf(await expand(word, false));
  const number = async (word: Word): Promise<number> =>
    Number(calculate(shell, textOf(await expand(word, true))));
  const { items } = value;
  switch (operation.type) {
    case 'Remove': {
      const regex = globRegex(await pattern(operation.operand));
      return items.map((item) => remove(item, operation.operator, regex));
    }
    case 'Replace': {
      const [from, to] = [await pattern(operation.pattern), await expand(operation.replacement, false)];
      return items.map((item) => replace(item, operation.operator, from, to));
    }
    case 'CaseModification': {
      const only = globRegex((operation.operand && (await pattern(operation.operand))) || '?');
      return items.map((item) => changeCase(item, operation.operator, only));
    }
    case 'Slice': {
      const offset = await number(operation.offset);
      const length = operation.length && (await number(operation.length));
      if (!value.spread) return items.map((item) => slice([...item], offset, length).join(''));
      return slice(part.index ? items : [shell.name, ...items], offset, length);
    }
    default: {
      const transform = operation.type === 'Transform' ? TRANSFORMS[operation.operand.text] : undefined;
      if (!transform) throw new Failure(`${part.text}: bad substitution`);
      return items.map(transform);
    }
  }
}

/** `$name` and every form of `${…}`. */
export async function expandParameter(
  shell: Shell,
  part: Parameter,
  quoted: boolean,
  expand: ExpandOperand,
): Promise<Piece[]> {
  const { parameter: name, prefix, operation } = part;
  if (!/^(\w+|[-@*#?$!])$/.test(name)) throw new Failure(`${part.text}: bad substitution`);
  const subscript = part.index && textOf(await expand(part.index, false));
  let value = lookUp(shell, name, subscript);

  function pieces({ items, spread }: Value): Piece[] {
    const kind = quoted ? 'quoted' : 'expanded';
    const separator = spread === '*' ? (shell.variables.get('IFS') ?? DEFAULT_IFS).charAt(0) : ' ';
    if (!spread || (spread === '*' && quoted)) return [{ kind, text: items.join(separator) }];
    return items
      .flatMap((text): Piece[] => [
        { kind: 'break', text: separator },
        { kind, text },
      ])
      .slice(1);
  }

  if (operation?.type === 'Names') {
    return pieces({
      items: shell.variables.names().filter((known) => known.startsWith(name)),
      spread: operation.operator,
    });
  }
  if (prefix === '!' && value.spread) value = { ...value, items: keysOf(shell.variables.find(name)) };
  else if (prefix === '!') {
    const target = value.items[0] ?? '';
    const reference = parseReference(target);
    value = lookUp(shell, reference?.name ?? target, reference?.subscript);
  }

  if (operation?.type === 'Default') {
    const { operator, operand } = operation;
    const missing = operator.startsWith(':') ? value.items.join(' ') === '' : value.items.length === 0;
    if (missing === operator.endsWith('+')) return pieces(missing ? { ...value, items: [] } : value);
    const given = await expand(operand, quoted);
    if (operator.endsWith('?'))
      throw new Fatal(`${name}: ${textOf(given) || 'parameter null or not set'}`, 127);
    if (operator.endsWith('='))
      shell.variables.set(name, textOf(given), subscript && keyFor(shell, name, subscript));
    return given.map((piece) => (piece.kind === 'typed' ? { ...piece, kind: 'expanded' } : piece));
  }
  if (value.items.length === 0 && !value.spread && shell.options.has('nounset')) {
    throw new Fatal(`${/^\d/.test(name) ? '$' : ''}${name}: unbound variable`, 127);
  }
  if (prefix === '#')
    return pieces({ items: [String((value.spread ? value.items : [...(value.items[0] ?? '')]).length)] });
  return pieces(
    operation ? { ...value, items: await operate(shell, part, operation, value, expand) } : value,
  );
}
