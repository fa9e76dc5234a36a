import { Failure } from './errors.ts';

export type Dialect = 'basic' | 'extended' | 'perl' | 'fixed';

export const WORD_CHAR = '[\\p{L}\\p{N}_]';

const CLASSES: Record<string, string> = {
  alnum: '\\p{L}\\p{Nd}',
  alpha: '\\p{L}',
  ascii: '\\x00-\\x7f',
  blank: ' \\t',
  cntrl: '\\x00-\\x1f\\x7f',
  digit: '0-9',
  graph: '!-~\\u{a1}-\\u{d7ff}\\u{e000}-\\u{10ffff}',
  lower: '\\p{Ll}',
  print: ' -~\\u{a0}-\\u{d7ff}\\u{e000}-\\u{10ffff}',
  punct: '!-\\/:-@\\[-`\\{-~',
  space: ' \\t-\\r',
  upper: '\\p{Lu}',
  word: '\\p{L}\\p{N}_',
  xdigit: '0-9A-Fa-f',
};

const GNU_ESCAPES: Record<string, string> = {
  w: WORD_CHAR,
  W: '[^\\p{L}\\p{N}_]',
  s: '[ \\t-\\r]',
  S: '[^ \\t-\\r]',
  b: `(?:(?<=${WORD_CHAR})(?!${WORD_CHAR})|(?<!${WORD_CHAR})(?=${WORD_CHAR}))`,
  B: '\\B',
  '<': `(?<!${WORD_CHAR})(?=${WORD_CHAR})`,
  '>': `(?<=${WORD_CHAR})(?!${WORD_CHAR})`,
  '`': '(?<![^])',
  "'": '(?![^])',
};

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

export function namedClass(name: string): string {
  const members = CLASSES[name];
  if (members === undefined) throw new Failure('Invalid character class name', 2);
  return members;
}

/** Translates the bracket expression at the start of `text`. Undefined if it is never closed. */
export function bracketAt(
  text: string,
  backslash: 'literal' | 'escapes',
): { source: string; length: number } | undefined {
  const negated = text[1] === '^';
  const first = negated ? 2 : 1;
  let source = negated ? '[^' : '[';
  for (let at = first; at < text.length; at++) {
    const char = text.charAt(at);
    const named = /^\[:(\w+):\]/.exec(text.slice(at, at + 12));
    if (char === ']' && at > first) return { source: `${source}]`, length: at + 1 };
    if (named) {
      source += namedClass(named[1] ?? '');
      at += named[0].length - 1;
      if (text[at + 1] === '-' && ++at) source += '\\-';
    } else if (char === '\\' && backslash === 'escapes') {
      const next = text.charAt(++at);
      source += next === '-' ? '\\-' : escapeRegex(next);
    } else {
      source += escapeRegex(char);
    }
  }
  return undefined;
}

function fromPosix(pattern: string, extended: boolean, backslash: 'literal' | 'escapes'): string {
  const atoms: string[] = [];
  const groups: number[] = [];
  // Whether a `*` here would have nothing to repeat.
  let fresh = true;
  let repeated = false;
  for (let at = 0; at < pattern.length; at++) {
    const escaped = pattern[at] === '\\';
    const char = String.fromCodePoint(pattern.codePointAt(escaped ? ++at : at) ?? 0);
    if (at >= pattern.length) throw new Failure('Trailing backslash', 2);
    at += char.length - 1;
    const rest = pattern.slice(at + 1);
    const special = '(){|+?'.includes(char) ? escaped !== extended : !escaped;
    const interval =
      special && char === '{' && (extended ? /^(\d*)(,\d*)?\}/ : /^(\d*)(,\d*)?\\\}/).exec(rest);
    if (!fresh && interval && (interval[1] || interval[2])) {
      at += interval[0].length;
      atoms.push(`(?:${atoms.pop()}){${interval[1] || 0}${interval[2] ?? ''}}`);
      repeated = true;
      continue;
    }
    if (special && '*+?'.includes(char) && (extended || !fresh)) {
      if (!fresh) atoms.push(repeated ? `(?:${atoms.pop()})${char}` : `${atoms.pop()}${char}`);
      repeated = true;
      continue;
    }
    const anchorsStart: boolean = special && char === '^' && (extended || fresh);
    fresh = anchorsStart || (special && '(|'.includes(char));
    repeated = false;
    if (special && char === '(') groups.push(atoms.length);
    else if (special && char === ')' && groups.length > 0)
      atoms.push(`(${atoms.splice(groups.pop() ?? 0).join('')})`);
    else if (special && char === ')' && !extended) throw new Failure('Unmatched ) or \\)', 2);
    else if (special && char === '{' && !extended) throw new Failure('Unmatched \\{', 2);
    else if (anchorsStart || (special && '|.'.includes(char))) atoms.push(char);
    else if (special && char === '$' && (extended || /^($|\\[)|])/.test(rest))) atoms.push('(?:$)');
    else if (special && char === '[') {
      const bracket = bracketAt(pattern.slice(at), backslash);
      if (!bracket) throw new Failure('Unmatched [, [^, [:, [., or [=', 2);
      atoms.push(bracket.source);
      at += bracket.length - 1;
    } else if (escaped && /[1-9]/.test(char)) atoms.push(`(?:\\${char})`);
    else if (escaped && char === 'b' && /^\w(?![*?{\\])/.test(rest)) atoms.push(`(?<!${WORD_CHAR})`);
    else if (escaped && char === 'b' && /^\w$/.test(atoms.at(-1) ?? '')) atoms.push(`(?!${WORD_CHAR})`);
    else atoms.push((escaped && GNU_ESCAPES[char]) || escapeRegex(char));
  }
  if (groups.length > 0) throw new Failure('Unmatched ( or \\(', 2);
  return atoms.join('');
}

const PERL_ESCAPES: Record<string, string> = {
  A: '(?<![^])',
  z: '(?![^])',
  Z: '(?=\\n?$)',
  h: '[ \\t]',
  e: '\\x1b',
};

/** JavaScript's syntax is nearly Perl's, but is stricter about stray braces and needless backslashes. */
function fromPerl(pattern: string): string {
  const kept = /^((?:\\.|[^\\])*?)\\K(.*)$/s.exec(pattern);
  if (kept) return `(?<=${fromPerl(kept[1] ?? '')})${fromPerl(kept[2] ?? '')}`;
  const escape = (token: string): string => {
    if (token.startsWith('\\x{')) return `\\u${token.slice(2)}`;
    const char = token.slice(1);
    return PERL_ESCAPES[char] ?? (/^\w/.test(char) ? token : char === '-' ? '\\x2d' : escapeRegex(char));
  };
  const members = /\\x\{\w+\}|(?<=\\[wds])-|\\.|\[:\w+:\]|(?<=^\[\^?)\]/gs;
  const tokens =
    /\\Q.*?(?:\\E|$)|\\[xpP]\{\w+\}|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\{\d+,?\d*\}|\(\?P<|[{}\]]/gs;
  return pattern.replace(tokens, (token) => {
    if (token.startsWith('\\Q')) return escapeRegex(token.slice(2).replace(/\\E$/, ''));
    if (token.startsWith('\\')) return escape(token);
    if (token === '(?P<') return '(?<';
    if (!token.startsWith('[')) return token.length === 1 ? `\\${token}` : token;
    return token.replace(members, (member) => {
      if (member.startsWith('[:')) return namedClass(member.slice(2, -2));
      return member.length === 1 ? `\\${member}` : escape(member);
    });
  });
}

/** The pattern in JavaScript's syntax, for the `u` flag. */
export function translate(
  pattern: string,
  dialect: Dialect,
  backslash: 'literal' | 'escapes' = 'literal',
): string {
  if (dialect === 'fixed') return escapeRegex(pattern);
  return dialect === 'perl' ? fromPerl(pattern) : fromPosix(pattern, dialect === 'extended', backslash);
}

/** Past this many characters of line, looking for a longer alternative is not worth a new regex each time. */
const MAX_MATCH_REACH = 2000;

export class Regex {
  readonly #search: RegExp;
  readonly #prefersLongest: boolean;
  readonly #longer = new Map<number, RegExp>();

  /** POSIX takes the longest of the alternatives that match; Perl and JavaScript take the first. */
  constructor(source: string, flags = '', prefers: 'longest' | 'first' = 'longest') {
    try {
      this.#search = new RegExp(source, `${flags}gu`);
    } catch (error) {
      throw new Failure(`invalid regular expression: ${String(error).split(': ').at(-1)}`, 2);
    }
    this.#prefersLongest = prefers === 'longest' && /(?<!\\)\|/.test(source);
  }

  test(text: string): boolean {
    this.#search.lastIndex = 0;
    return this.#search.test(text);
  }

  find(text: string, from = 0): RegExpExecArray | undefined {
    this.#search.lastIndex = from;
    let match = this.#search.exec(text);
    while (match && this.#prefersLongest) {
      const rest = text.slice(match.index + match[0].length);
      if (rest === '' || rest.length > MAX_MATCH_REACH) break;
      const longer = this.#leavingFewerThan([...rest].length);
      longer.lastIndex = match.index;
      const better = longer.exec(text);
      if (!better) break;
      match = better;
    }
    return match ?? undefined;
  }

  /** As sed's `g` finds them: an empty match right after another one does not count. */
  findAll(text: string): RegExpExecArray[] {
    const matches: RegExpExecArray[] = [];
    let previousEnd = -1;
    for (let match, from = 0; from <= text.length && (match = this.find(text, from));) {
      const end = match.index + match[0].length;
      if (end > previousEnd) matches.push(match);
      previousEnd = end;
      from = match[0] === '' ? end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1) : end;
    }
    return matches;
  }

  #leavingFewerThan(count: number): RegExp {
    const { source, flags } = this.#search;
    const regex =
      this.#longer.get(count) ?? new RegExp(`(?:${source})(?![^]{${count}})`, flags.replace('g', 'y'));
    this.#longer.set(count, regex);
    return regex;
  }
}
