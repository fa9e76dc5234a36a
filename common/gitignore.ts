import ignore, { type Ignore } from 'ignore';
import { readableText } from './encodings.ts';

export interface Gitignore {
  /** The folder that it lies in: '' for the root, and otherwise with a slash at the end. */
  folder: string;
  rules: Ignore;
}

/** A pattern becomes a regular expression, whose time grows with the path's depth for each `**`. */
const MAX_PATTERN = 1000;
const MAX_DOUBLE_STARS = 3;

export const PATTERN_LIMITS = `A pattern may have ${MAX_PATTERN} characters and ${MAX_DOUBLE_STARS} double stars at most.`;

export function isTractable(pattern: string): boolean {
  return pattern.length <= MAX_PATTERN && (pattern.match(/\*{2,}/g)?.length ?? 0) <= MAX_DOUBLE_STARS;
}

/** The patterns of a .gitignore, without any that could take for ever to match. */
export function patternsIn(text: string): string[] {
  return text.split(/\r\n?|\n/).filter(isTractable);
}

export function parseGitignore(folder: string, bytes: Uint8Array): Gitignore {
  const rules = ignore({ allowRelativePaths: true, ignorecase: false }).add(patternsIn(readableText(bytes)));
  return { folder: folder.replace(/[^/]$/, '$&/'), rules };
}

/** As in git, the nearest file that speaks of a path decides. Give them outermost first, and end a folder with a slash. */
export function isIgnored(path: string, gitignores: readonly Gitignore[]): boolean {
  for (const { folder, rules } of gitignores.toReversed()) {
    if (!path.startsWith(folder) || path === folder) continue;
    const { ignored, unignored } = rules.test(path.slice(folder.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
