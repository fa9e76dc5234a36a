import ignore from 'ignore';
import path from 'path-browserify';
import { isTractable, PATTERN_LIMITS } from '../../../common/gitignore';
import { WORKSPACE } from '../../sandbox/sandbox';
import { isOption, programOf, type ParsedCommand, type Word } from './shell/word';

/** 'maybe': it depends on what a variable or a substitution turns out to be. */
export type Match = 'yes' | 'maybe' | 'no';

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

/** A pattern as in .gitignore: `build` is any file or folder of that name, and `/build` the one at the root. */
export function pathMatcher(pattern: string, letterCase: 'exact' | 'any'): (path: string) => boolean {
  if (!isTractable(pattern)) throw new Error(`A rule's path is too involved. ${PATTERN_LIMITS}`);
  const rooted = pattern
    .trim()
    .replace(/\\(?=[\w.]|\*\*)/g, '/')
    .replace(new RegExp(`^(\\.|${WORKSPACE})(/|$)`), '/');
  const rules = ignore({ ignorecase: letterCase === 'any' }).add(
    rooted === '/' ? '*' : rooted.replace(/^[#!]/, '\\$&'),
  );
  // Names such as `[id].svelte` are meant as they are written.
  const plain = rooted.replace(/^\//, '');
  return (name) =>
    ignore.isPathValid(name) && (name === plain || rules.ignores(name) || rules.ignores(`${name}/`));
}

/** In quotes, a `*` is only a star. */
function wordsOfPattern(pattern: string): Word[] {
  return (pattern.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? []).map((token) => ({
    text: token.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'),
    kind: token.includes('*') && !/^['"]/.test(token) ? 'glob' : 'literal',
  }));
}

const isRest = (wanted: Word | undefined): boolean => wanted?.kind === 'glob' && wanted.text === '*';

const fits = (wanted: Word, text: string): boolean =>
  wanted.kind === 'glob' ? wildcard(wanted.text, text) : wanted.text === text;

/** For rules that allow: word for word, with a last `*` standing for any further words. */
export function matchesStrictly(pattern: string, command: ParsedCommand): boolean {
  const wanted = wordsOfPattern(pattern);
  const words = [...command.env, ...command.words];
  const open = isRest(wanted.at(-1));
  if (!open && words.length !== wanted.length) return false;
  return wanted.slice(0, open ? -1 : undefined).every((each, index) => {
    const word = words[index];
    if (!word || word.kind === 'dynamic') return false;
    const climbs = each.kind === 'glob' && word.text.split('/').includes('..');
    return !climbs && fits(each, word.text);
  });
}

/** For rules that ask or deny: the same program with these arguments among its own, however they are ordered. */
export function matchesLoosely(pattern: string, { words }: ParsedCommand): Match {
  const program = programOf(words);
  const args = words.slice(1);
  if (wildcard(pattern.trim(), [program, ...args.map((word) => word.text)].join(' '))) return 'yes';

  const [first, ...rest] = wordsOfPattern(pattern);
  if (!first || !wildcard(programOf([first]).toLowerCase(), program.toLowerCase())) return 'no';
  const given = args.flatMap(spellings);
  const present = (wanted: Word): boolean => given.some((word) => fits(wanted, word.text));
  if (
    rest
      .filter((word) => !isRest(word))
      .flatMap(spellings)
      .every(present)
  )
    return 'yes';
  return args.some((word) => word.kind !== 'literal') ? 'maybe' : 'no';
}

const SAME_OPTION = new Map([
  ['--recursive', '-r'],
  ['-R', '-r'],
  ['--force', '-f'],
]);

/** `-rf` is `-r` and `-f`, and `./build/` is `build`. */
function spellings(word: Word): Word[] {
  if (!isOption(word)) {
    const text = path.normalize(word.text.replace(`${WORKSPACE}/`, './')).replace(/(?<=.)\/$/, '');
    return [{ ...word, text }];
  }
  const options = /^-[a-z]+$/i.test(word.text)
    ? [...word.text.slice(1)].map((letter) => `-${letter}`)
    : [word.text];
  return options.map((option) => ({ ...word, text: SAME_OPTION.get(option) ?? option }));
}
