import ignore from 'ignore';
import { isTractable, PATTERN_LIMITS } from './gitignore.ts';

/** A pattern as in .gitignore: `build` is any file or folder of that name, and `/build` the one at the root. */
export function pathMatcher(pattern: string, letterCase: 'exact' | 'any'): (path: string) => boolean {
  if (!isTractable(pattern)) throw new Error(`A rule's path is too involved. ${PATTERN_LIMITS}`);
  const rooted = pattern
    .trim()
    .normalize('NFC')
    .replace(/\\(?=[\w.]|\*\*)/g, '/')
    .replace(/^(\.|\/workspace)(\/|$)/, '/');
  const rules = ignore({ ignorecase: letterCase === 'any' }).add(
    rooted === '/' ? '*' : rooted.replace(/^[#!]/, '\\$&'),
  );
  // Names such as `[id].svelte` are meant as they are written.
  const plain = rooted.replace(/^\//, '');
  return (given) => {
    // macOS spells an accented letter as two characters, and a keyboard as one.
    const name = given.normalize('NFC');
    return ignore.isPathValid(name) && (name === plain || rules.ignores(name) || rules.ignores(`${name}/`));
  };
}
