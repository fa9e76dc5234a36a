import ignore from 'ignore';
import { patternsIn } from '../../../common/gitignore';
import { pathGlob } from '../../harness/project/path-glob';
import { readText } from '../../harness/project/text';
import type { SandboxFiles } from '../../sandbox/sandbox';

/** Models give `src/*.js` as a path as readily as `src`. */
export function splitGlob(path: string): { root: string; glob?: string } {
  const parts = path.trim().split('/');
  const first = parts.findIndex((part) => /[*?{]/.test(part));
  if (first < 0) return { root: path.trim() };
  return { root: parts.slice(0, first).join('/'), glob: parts.slice(first).join('/') };
}

/** The files below a folder. What .gitignore names is left out, unless the folder itself is among that. */
export async function candidatesIn(
  files: SandboxFiles,
  folder: string,
  glob: string | undefined,
): Promise<string[]> {
  const [listing, gitignore = ''] = await Promise.all([files.list(folder), readText(files, '.gitignore')]);
  const rules = ignore({ allowRelativePaths: true }).add(patternsIn(gitignore));
  const insisted = folder !== '' && rules.ignores(`${folder}/`);
  const fits = glob ? pathGlob(glob.includes('/') ? glob : `**/${glob}`, 'matched') : () => true;
  return listing
    .filter(({ kind }) => kind === 'file')
    .map(({ path }) => path)
    .filter(
      (path) => fits(folder ? path.slice(folder.length + 1) : path) && (insisted || !rules.ignores(path)),
    );
}
