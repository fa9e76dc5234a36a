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

/** A pattern that could take for ever to match is left out. */
export function parseGitignore(folder: string, content: Uint8Array | string): Gitignore {
  const text = typeof content === 'string' ? content : readableText(content);
  const patterns = text.split(/\r\n?|\n/).filter(isTractable);
  const rules = ignore({ allowRelativePaths: true, ignorecase: false }).add(patterns);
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

/** `isIgnored`, for a tree whose .gitignore files are read as paths call for them. `read` is given their folder. */
export function lazyGitignores(
  read: (folder: string) => Promise<string | undefined>,
): (path: string) => Promise<boolean> {
  const byFolder = new Map<string, Promise<Gitignore[]>>();
  const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);

  function rulesIn(folder: string): Promise<Gitignore[]> {
    const rules =
      byFolder.get(folder) ??
      Promise.all([folder ? rulesIn(parentOf(folder)) : [], read(folder)]).then(([outer, text]) =>
        text?.trim() ? [...outer, parseGitignore(folder, text)] : outer,
      );
    byFolder.set(folder, rules);
    return rules;
  }
  return async (path) => isIgnored(path, await rulesIn(parentOf(path)));
}
