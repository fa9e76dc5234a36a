/** For absolute paths that hold no `.`, `..` or doubled slash. */

export const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('/')) || '/';

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const childOf = (folder: string, name: string): string =>
  folder === '/' ? `/${name}` : `${folder}/${name}`;

export const isBelow = (path: string, folder: string): boolean =>
  path !== folder && path.startsWith(childOf(folder, ''));

export const isPlainPath = (path: string): boolean =>
  path.startsWith('/') && !/\/\.{0,2}(\/|$)|\0/.test(path);

/** Installed packages, without the caches that tools keep beside them, such as node_modules/.vite. */
export const isInPackages = (path: string): boolean =>
  path.includes('/node_modules') &&
  /\/node_modules(\/|$)/.test(path) &&
  !/\/node_modules\/\.(?!pnpm\/)/.test(path);
