import { follow } from '../../sandbox/follow';
import { WORKSPACE, type FileNode, type SandboxFiles } from '../../sandbox/sandbox';

export interface Located {
  /** Relative to the workspace, with symlinks followed. */
  path: string;
  /** That path and the one given, where they differ: a rule on either applies. */
  paths: string[];
  node: FileNode | undefined;
}

/** Finds what a model means by a path, and refuses one that leaves the workspace by any route. */
export async function locate(files: SandboxFiles, given: string): Promise<Located> {
  const named = workspacePath(given);
  const found = named === undefined ? undefined : await follow(files, named);
  if (named === undefined || !found) {
    throw new Error(`${given} leads outside the workspace. Use a path relative to ${WORKSPACE}.`);
  }
  return { ...found, paths: [...new Set([named, found.path])] };
}

/** Relative and without dots, or undefined if it climbs out. */
export function workspacePath(given: string): string | undefined {
  const slashed = given.replaceAll('\\', '/');
  if (/^(~|[a-z]:)\/|\0/i.test(slashed)) return undefined;

  const parts: string[] = [];
  for (const part of (slashed.startsWith('/') ? slashed : `${WORKSPACE}/${slashed}`).split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return `/${parts[0]}` === WORKSPACE ? parts.slice(1).join('/') : undefined;
}

export async function noSuchFile(files: SandboxFiles, path: string): Promise<Error> {
  const stemOf = (file: string): string => file.toLowerCase().replace(/^.*\/|(?<=[^/])\.[^./]*$/g, '');
  const alike = (await files.list('')).filter((file) => stemOf(file.path) === stemOf(path)).slice(0, 3);
  const hint =
    alike.length > 0 ? `Did you mean ${alike.map((file) => file.path).join(' or ')}?` : 'Check the path.';
  return new Error(`There is no file ${path}. ${hint}`);
}
