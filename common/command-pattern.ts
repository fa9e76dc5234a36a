import path from 'path-browserify';

/**
 * For tool names and command words, which are no paths: `*` crosses slashes, and no other sign is special.
 * Not a regular expression, which a pattern could make slow.
 */
export function wildcard(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return text === first;
  let at = text.startsWith(first) ? first.length : -1;
  for (const piece of pieces) {
    const found = at < 0 ? -1 : text.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && text.slice(at).endsWith(last);
}

export interface PatternWord {
  text: string;
  isGlob: boolean;
}

/** In quotes, a `*` is only a star. */
export function wordsOfPattern(pattern: string): PatternWord[] {
  return (pattern.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? []).map((token) => ({
    text: token.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'),
    isGlob: token.includes('*') && !/^['"]/.test(token),
  }));
}

export const isRest = (wanted: PatternWord | undefined): boolean => !!wanted?.isGlob && wanted.text === '*';

export const fits = (wanted: PatternWord, text: string): boolean =>
  wanted.isGlob ? wildcard(wanted.text, text) : wanted.text === text;

/**
 * How much of a command a rule that asks or denies matches. It matches all of one that has the same program and the
 * pattern's arguments among its own, however they are ordered.
 */
export function commandMatch(pattern: string, [name = '', ...args]: string[]): 'all' | 'program' | 'none' {
  const program = path.basename(name);
  if (wildcard(pattern.trim(), [program, ...args].join(' '))) return 'all';

  const [first, ...rest] = wordsOfPattern(pattern);
  if (!first || !wildcard(path.basename(first.text).toLowerCase(), program.toLowerCase())) return 'none';
  const given = args.flatMap(spellings);
  const wanted = rest.flatMap((word) =>
    isRest(word) ? [] : spellings(word.text).map((text) => ({ ...word, text })),
  );
  return wanted.every((word) => given.some((text) => fits(word, text))) ? 'all' : 'program';
}

const SAME_OPTION = new Map([
  ['--recursive', '-r'],
  ['-R', '-r'],
  ['--force', '-f'],
]);

/** `-rf` is `-r` and `-f`, and `./build/` is `build`. */
function spellings(word: string): string[] {
  if (!/^-./.test(word))
    return [path.normalize(word.normalize('NFC').replace('/workspace/', './')).replace(/(?<=.)\/$/, '')];
  const options = /^-[a-z]+$/i.test(word) ? [...word.slice(1)].map((letter) => `-${letter}`) : [word];
  return options.map((option) => SAME_OPTION.get(option) ?? option);
}
