import { isPackagePath } from '../../../common/package-path';
import { isPythonCache, PYTHON_LAYER } from '../../../common/python-paths';
import type { FileChange } from '../../sandbox/sandbox';
import type { EntryOf } from './entry';

/** A change to the installed packages or `.git`. It belongs to the branches that have its checkpoint, or with none to all. */
export interface LayerChange extends FileChange {
  checkpoint?: string;
}

/** An install touches hundreds, and only whether there were any matters then. */
const MAX_NAMES = 8;

/** The package that a path lies in, and the rest of the path. Caches such as `.vite` are no package. */
const IN_PACKAGE = /(?:^|\/)node_modules\/((?:@[^/]+\/)?[^/.@][^/]*)(\/.*)?$/;
const IN_PYTHON_PACKAGE = /^\.python-packages\/lib\/[^/]+\/site-packages\/([^/]+)(\/.*)?$/;

export const isGitPath = (path: string): boolean => /(^|\/)\.git(\/|$)/.test(path) && !isPackagePath(path);

/** What a checkpoint says of the layer. The index alone is no change: even `git status` may refresh it. */
export function layerSummaryOf(changes: FileChange[]): Pick<EntryOf<'checkpoint'>, 'git' | 'packages'> {
  const [written, removed] = [new Set<string>(), new Set<string>()];
  for (const { path, node } of changes) {
    const [, name, inside] =
      IN_PACKAGE.exec(path) ?? (isPythonCache(path) ? null : IN_PYTHON_PACKAGE.exec(path)) ?? [];
    if (name && !inside?.includes('/.') && node?.kind !== 'folder')
      (node || inside ? written : removed).add(name);
    else if (!node && (/(^|\/)node_modules(\/@[^/]+)?$/.test(path) || path === PYTHON_LAYER))
      removed.add('*');
  }
  const few = (names: Set<string>): string[] => [...names].sort().slice(0, MAX_NAMES);
  const edited = new Set([...written].filter((name) => !removed.has(name) && !removed.has('*')));
  return {
    ...(changes.some(({ path }) => isGitPath(path) && !path.endsWith('.git/index')) && { git: true }),
    ...(written.size + removed.size > 0 && { packages: { written: few(edited), removed: few(removed) } }),
  };
}
