import ignore, { type Ignore } from 'ignore';
import { readableText } from './encodings.ts';

export interface Gitignore {
  /** The folder that it lies in: '' for the root, and otherwise with a slash at the end. */
  folder: string;
  rules: Ignore;
}

export function parseGitignore(folder: string, bytes: Uint8Array): Gitignore {
  const rules = ignore({ allowRelativePaths: true, ignorecase: false }).add(readableText(bytes));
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
