import type * as Fs from 'node:fs';
import path from 'path-browserify';
import picomatch from 'picomatch/posix';

export interface GlobOptions {
  exclude?: string[] | ((entry: string | Fs.Dirent) => boolean);
  withFileTypes?: boolean;
}

/** `fs.glob` below an absolute folder. It reads only the folders that a pattern can reach. */
export function glob(
  fs: typeof Fs,
  patterns: string | string[],
  cwd: string,
  { exclude = [], withFileTypes }: GlobOptions,
): unknown[] {
  const found = new Map<string, string | Fs.Dirent>();
  const isExcludedPath = typeof exclude === 'function' ? () => false : picomatch(exclude);
  for (const given of [patterns].flat()) {
    const pattern = given.replace(/^(\.\/)+|\/$/g, '');
    const { base, glob: rest } = picomatch.scan(pattern);
    const matches = picomatch(pattern);
    const visit = (folder: string, depth: number): void => {
      const absolute = path.resolve(cwd, folder);
      if (depth === 0 || !fs.statSync(absolute, { throwIfNoEntry: false })?.isDirectory()) return;
      for (const entry of fs.readdirSync(absolute, { withFileTypes: true })) {
        const name = path.join(folder, entry.name);
        const shown = withFileTypes ? entry : name;
        if (isExcludedPath(name) || (typeof exclude === 'function' && exclude(shown))) continue;
        if (matches(name) && (entry.isDirectory() || !given.endsWith('/'))) found.set(name, shown);
        if (entry.isDirectory()) visit(name, depth - 1);
      }
    };
    if (rest) visit(base, rest.includes('**') ? Infinity : rest.split('/').length);
    if (base && matches(base)) visit(path.dirname(base), 1);
  }
  return [...found.values()];
}
