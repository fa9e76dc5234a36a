import { lazyGitignores } from '../../../common/gitignore';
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
  const listing = await files.list(folder);
  const fits = glob ? pathGlob(glob.includes('/') ? glob : `**/${glob}`, 'matched') : () => true;
  const listed = new Set(listing.map(({ path }) => path));
  // Each read is a round trip, and the listing tells which folders have a .gitignore at all.
  const isIgnored = lazyGitignores(async (parent) => {
    const path = `${parent}.gitignore`;
    return listed.has(path) || folder.startsWith(parent) ? readText(files, path) : undefined;
  });
  // The project's rules say nothing of /tmp.
  const insisted = folder.startsWith('/') || (folder !== '' && (await isIgnored(`${folder}/`)));
  const verdicts = await Promise.all(
    listing.map(async ({ path, kind }) => kind === 'file' && (insisted || !(await isIgnored(path)))),
  );
  return listing
    .map(({ path }) => path)
    .filter((path, index) => verdicts[index] && fits(folder ? path.slice(folder.length + 1) : path));
}
