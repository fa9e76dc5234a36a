import type { Assignment, Word as ParsedWord, WordPart } from 'unbash';

/** A word of a command, as far as it can be known before the shell expands it. */
export interface Word {
  /** Without its quotes. */
  text: string;
  /** A 'glob' becomes names of files. A 'dynamic' word may become anything, and any number of words. */
  kind: 'literal' | 'glob' | 'dynamic';
}

export interface ParsedCommand {
  /** The `NAME=value` words in front of it. */
  env: Word[];
  words: Word[];
}

export const literal = (text: string): Word => ({ text, kind: 'literal' });

export function wordOf(node: ParsedWord | Assignment): Word {
  if (node.type === 'Assignment') {
    if (node.value.type !== 'Word' || node.index || node.append) return { text: node.text, kind: 'dynamic' };
    const value = wordOf(node.value);
    return { ...value, text: `${node.name}=${value.text}` };
  }
  const kinds = (node.parts ?? []).map(kindOf);
  if (kinds.includes('dynamic') || node.text.startsWith('~')) return { text: node.value, kind: 'dynamic' };
  return { text: node.value, kind: kinds.includes('glob') ? 'glob' : 'literal' };
}

function kindOf(part: WordPart): Word['kind'] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return 'literal';
    case 'DoubleQuoted':
      return part.parts.every((inner) => inner.type === 'Literal') ? 'literal' : 'dynamic';
    case 'Glob':
      return part.kind === 'bracket' && part.text.includes('$') ? 'dynamic' : 'glob';
    default:
      return 'dynamic';
  }
}

/** `/bin/rm` and `rm` are the same program. */
export function programOf(words: Word[]): string {
  return words[0]?.text.split('/').at(-1) ?? '';
}

export const isOption = (word: Word): boolean => /^-./.test(word.text);

export function textOf({ env, words }: ParsedCommand): string {
  return [...env, ...words].map((word) => word.text).join(' ');
}
