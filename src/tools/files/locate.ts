import { PYTHON_LAYER, PYTHON_PREFIX } from '../../../common/python-paths';
import type { Workspace } from '../../harness/workspace';
import { follow } from '../../sandbox/follow';
import { TEMP_FOLDER, WORKSPACE, type FileNode, type SandboxFiles } from '../../sandbox/sandbox';

export interface Located {
  /** Relative to the workspace, or absolute in /tmp, with symlinks followed. */
  path: string;
  /** That path and the one given, where they differ: a rule on either applies. */
  paths: string[];
  node: FileNode | undefined;
}

/** Finds what a model means by a path, and refuses one that leads anywhere but to the workspace or /tmp. */
export async function locate(files: SandboxFiles, given: string): Promise<Located> {
  const named = workspacePath(given) ?? temporaryPath(given) ?? installedPath(given);
  const found = named === undefined ? undefined : await follow(files, named);
  if (named === undefined || !found) {
    throw new Error(`${given} leads outside the workspace. Use a path relative to ${WORKSPACE}.`);
  }
  const twin = found.node ? undefined : await lookAlike(files, found.path);
  const chosen = (twin && (await follow(files, twin))) || found;
  return { ...chosen, paths: [...new Set([named, twin ?? named, chosen.path])] };
}

/**
 * An accented letter can be one character or two, and macOS often writes two. A model cannot see which, so the path
 * is spelled as the one file or folder is that looks the same.
 */
async function lookAlike(files: SandboxFiles, path: string): Promise<string | undefined> {
  if (path.normalize('NFC') === path.normalize('NFD')) return undefined;
  const listed = (await files.list('')).map((file) => file.path);
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    const start = path.slice(0, end).normalize();
    const [only, another] = listed.filter((other) => other.normalize() === start);
    if (only) return another ? undefined : only + path.slice(end);
  }
  return undefined;
}

/** Relative and without dots, or undefined if it climbs out. */
export function workspacePath(given: string): string | undefined {
  const parts = partsOf(given);
  return `/${parts?.[0]}` === WORKSPACE ? parts?.slice(1).join('/') : undefined;
}

function temporaryPath(given: string): string | undefined {
  const parts = partsOf(given);
  return `/${parts?.[0]}` === TEMP_FOLDER ? `/${parts?.join('/')}` : undefined;
}

/** A traceback names Python's packages by their whole path. */
function installedPath(given: string): string | undefined {
  const path = `/${partsOf(given)?.join('/')}`;
  return path.startsWith(`${PYTHON_PREFIX}/`) ? PYTHON_LAYER + path.slice(PYTHON_PREFIX.length) : undefined;
}

/** The names on the way from the root. */
function partsOf(given: string): string[] | undefined {
  const slashed = given.replaceAll('\\', '/');
  if (/^(~|[a-z]:)\/|\0/i.test(slashed)) return undefined;

  const parts: string[] = [];
  for (const part of (slashed.startsWith('/') ? slashed : `${WORKSPACE}/${slashed}`).split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts;
}

export async function noSuchFile({ sandbox: { files }, withheld }: Workspace, path: string): Promise<Error> {
  if (withheld.some((other) => other.normalize() === path.normalize())) {
    return new Error(
      `${path} exists, but is withheld from you as a possible secret. Go on without it, or ask the user to admit it.`,
    );
  }
  const hint = didYouMean(
    path,
    (await files.list('')).map((file) => file.path),
  );
  return new Error(`There is no file ${path}. ${hint ?? 'Check the path.'}`);
}

/** Offers the files of the same name, in any folder and with any ending. */
export function didYouMean(path: string, paths: string[]): string | undefined {
  const stemOf = (file: string): string =>
    file
      .normalize()
      .toLowerCase()
      .replace(/^.*\/|(?<=[^/])\.[^./]*$/g, '');
  const alike = paths.filter((other) => stemOf(other) === stemOf(path)).slice(0, 3);
  return alike.length > 0 ? `Did you mean ${alike.join(' or ')}?` : undefined;
}
