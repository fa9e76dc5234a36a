import { commandMatch, fits, isRest, wordsOfPattern } from '../../../common/command-pattern';
import type { ParsedCommand } from './shell/word';

/** 'maybe': it depends on what a variable or a substitution turns out to be. */
export type Match = 'yes' | 'maybe' | 'no';

/** For rules that allow: word for word, with a last `*` standing for any further words. */
export function matchesStrictly(pattern: string, command: ParsedCommand): boolean {
  const wanted = wordsOfPattern(pattern);
  const words = [...command.env, ...command.words];
  const open = isRest(wanted.at(-1));
  if (!open && words.length !== wanted.length) return false;
  return wanted.slice(0, open ? -1 : undefined).every((each, index) => {
    const word = words[index];
    if (!word || word.kind === 'dynamic') return false;
    const climbs = each.isGlob && word.text.split('/').includes('..');
    return !climbs && fits(each, word.text);
  });
}

/** For rules that ask or deny: the same program with these arguments among its own, however they are ordered. */
export function matchesLoosely(pattern: string, { words }: ParsedCommand): Match {
  const match = commandMatch(
    pattern,
    words.map(({ text }) => text),
  );
  if (match !== 'program') return match === 'all' ? 'yes' : 'no';
  return words.slice(1).some(({ kind }) => kind !== 'literal') ? 'maybe' : 'no';
}
