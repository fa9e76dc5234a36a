import type { WordPart } from 'unbash';
import { Failure } from '../errors.ts';
import { parseWord } from './syntax.ts';

const MAX_WORDS = 1_000_000;

function checkSize(words: number): void {
  if (words > MAX_WORDS) throw new Failure(`brace expansion makes more than ${MAX_WORDS} words`);
}

function sequence(inside: string): string[] | undefined {
  const match = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i.exec(inside);
  if (!match) return undefined;
  const [, first = '', last = '', firstLetter, lastLetter, stride] = match;
  const from = firstLetter?.charCodeAt(0) ?? Number(first);
  const to = lastLetter?.charCodeAt(0) ?? Number(last);
  const step = (Number(stride) || 1) * (to < from ? -1 : 1);
  const width = [first, last].some((end) => /^-?0\d/.test(end)) ? Math.max(first.length, last.length) : 0;
  const length = Math.floor((to - from) / step) + 1;
  checkSize(length);
  return Array.from({ length }, (_, index) => {
    const value = from + index * step;
    if (firstLetter) return String.fromCharCode(value);
    return value < 0 ? `-${String(-value).padStart(width - 1, '0')}` : String(value).padStart(width, '0');
  });
}

function choices(inside: string): string[] | undefined {
  const found = [''];
  let depth = 0;
  for (const [token] of inside.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|./gs)) {
    if (token === '{' || token === '(') depth++;
    if (token === '}' || token === ')') depth--;
    if (token === ',' && depth === 0) found.push('');
    else found[found.length - 1] += token;
  }
  return found.length > 1 ? found : undefined;
}

/** The words that `a{b,c}` or `{1..3}` stand for. Like bash, it works on the source text, before all else. */
export function expandBraces(parts: readonly WordPart[]): (readonly WordPart[])[] {
  const textOf = (some: readonly WordPart[]): string => some.map((part) => part.text).join('');
  for (const [index, part] of parts.entries()) {
    if (part.type !== 'BraceExpansion') continue;
    const inside = part.text.slice(1, -1);
    const items = sequence(inside) ?? choices(inside);
    if (!items) continue;
    const [before, after] = [textOf(parts.slice(0, index)), textOf(parts.slice(index + 1))];
    let count = 0;
    return items.flatMap((item) => {
      const words = expandBraces(parseWord(before + item + after));
      checkSize((count += words.length));
      return words;
    });
  }
  return [parts];
}
