import { entriesOf, isFolder, orMissing } from '../files.ts';
import { BUILTINS } from '../language/builtins/index.ts';
import type { Shell } from '../language/shell.ts';
import { findProject } from '../../programs/npm/project.ts';
import { resolvePath } from '../paths.ts';
import { PROGRAMS } from '../system.ts';

export interface Completion {
  /** What to type at the cursor. */
  insert: string;
  choices: string[];
}

async function namesFor(shell: Shell, earlier: string, word: string): Promise<string[]> {
  const { fs, cwd } = shell;
  if (word.startsWith('$')) return shell.variables.names().map((name) => `$${name}`);
  if (/\bnpm run\s+$/.test(earlier))
    return Object.keys((await orMissing(findProject(fs, cwd)))?.manifest.scripts ?? {});
  if (/(^|[|;&(\n]|\bnpx)\s*$/.test(earlier) && !word.includes('/')) {
    const binaries = (await orMissing(fs.readdir(resolvePath(cwd, 'node_modules/.bin')))) ?? [];
    return [
      ...PROGRAMS.keys(),
      ...BUILTINS.keys(),
      ...shell.functions.keys(),
      ...shell.aliases.keys(),
      ...binaries,
    ];
  }
  const folder = resolvePath(cwd, word.slice(0, word.lastIndexOf('/') + 1));
  const names: string[] = [];
  for (const { name, kind } of (await orMissing(entriesOf(fs, folder))) ?? []) {
    if (kind === 'folder' || (kind === 'symlink' && (await isFolder(fs, resolvePath(folder, name)))))
      names.push(`${name}/`);
    else if (!/\bcd\s+$/.test(earlier)) names.push(name);
  }
  return names;
}

/** Completes the word that ends at the cursor: a command, a variable, an npm script or a path. */
export async function complete(shell: Shell, before: string): Promise<Completion> {
  const last = [...before.matchAll(/(?:\\.|"[^"]*"?|'[^']*'?|[^\s|;&()<>=])+/gs)].at(-1);
  const typed = last && last.index + last[0].length === before.length ? last[0] : '';
  const word = typed.replace(/\\(.)|["']/gs, '$1');
  const openQuote = /["']/.exec(typed.replace(/\\.|"[^"]*"|'[^']*'/gs, ''))?.[0] ?? '';
  const stem = word.slice(word.lastIndexOf('/') + 1);
  const names = await namesFor(shell, before.slice(0, before.length - typed.length), word);
  const fits = (name: string): boolean =>
    name.startsWith(stem) && (stem !== '' || !name.startsWith('.')) && !/\p{Cc}/u.test(name);
  const choices = [...new Set(names.filter(fits))].sort();
  const [first = '', final = ''] = [choices[0], choices.at(-1)];
  let shared = stem.length;
  while (shared < first.length && first[shared] === final[shared]) shared++;
  const rest = first.slice(stem.length, shared);
  const ending = choices.length === 1 && !first.endsWith('/') ? `${openQuote} ` : '';
  const escaped =
    openQuote === "'"
      ? rest.replaceAll("'", "'\\''")
      : rest.replace(openQuote ? /["$`\\]/g : /[\s"'$`\\&|;()<>*?[\]{}!#]/g, '\\$&');
  return { insert: escaped + ending, choices };
}
