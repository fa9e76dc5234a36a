import { shortened } from '../../common/words';

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** '' for a path at the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function joinPath(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** Outermost first: `a/b/c` gives `a` and `a/b`. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** Within what the sandbox's files can hold. */
const MAX_LENGTH = { path: 4000, name: 255 };
const MAX_DEPTH = 100;

function isTooLong(path: string): boolean {
  if (path.length > MAX_LENGTH.path) return true;
  const names = path.split('/');
  return names.length > MAX_DEPTH || names.some((name) => name.length > MAX_LENGTH.name);
}

/** Relative, with no empty, `.` or `..` part, and not too long. */
export function isPlainPath(path: string): boolean {
  return !isTooLong(path) && !path.includes('\0') && path.split('/').every((part) => !/^\.{0,2}$/.test(part));
}

/** Why `isPlainPath` refuses it, after the path itself. */
export function describeBadPath(path: string): string {
  const fault = isTooLong(path) ? 'is too long or too deep' : 'leads outside the project';
  return `${JSON.stringify(shortened(path, 200))}, which ${fault}`;
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}
