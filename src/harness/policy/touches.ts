import path from 'path-browserify';
import { WORKSPACE, type SandboxFiles } from '../../sandbox/sandbox';
import { pathGlob } from '../project/path-glob';
import type { Operand } from './shell/operands';
import type { Word } from './shell/word';

/** A file that would be read or changed. */
export interface Touch {
  access: 'read' | 'write';
  /** Relative inside the workspace and absolute outside it. Undefined where only running would tell. */
  path: string | undefined;
}

/** The absolute folders that the shell may be in by now. Undefined stands for one that is not known. */
export type Folders = (string | undefined)[];

const MAX_FOLDERS = 16;

/** A `cd` may fail, or lie in a subshell, so the folders from before it stay possible. */
export function afterCd(folders: Folders, target: Word | undefined): Folders {
  const known = target?.kind === 'literal' && target.text !== '-' && folders.length < MAX_FOLDERS;
  const reached = folders.map((folder) => (known ? absolute(target.text, folder) : undefined));
  return [...new Set([...folders, ...reached])];
}

/** Makes the function that finds the files behind an operand: through globs, symlinks and folders. */
export function touchFinder(files: SandboxFiles): (operand: Operand, folders: Folders) => Promise<Touch[]> {
  let listing: Promise<string[]> | undefined;
  const everyPath = (): Promise<string[]> =>
    (listing ??= files.list('').then((infos) => infos.map((info) => info.path)));

  async function reach(place: string, { word, deep }: Operand): Promise<string[]> {
    const name = inWorkspace(place);
    const holdsWorkspace = deep && place === '/';
    if (path.isAbsolute(name)) return holdsWorkspace ? [name, ...(await everyPath())] : [name];

    const matched = word.kind === 'glob' && name ? (await everyPath()).filter(pathGlob(name, 'skipped')) : [];
    const named = matched.length > 0 ? matched : [name];
    const real = await Promise.all(named.map(async (each) => (await files.realPath(each)) ?? each));
    const roots = new Set([...named, ...real]);
    if (!deep) return [...roots];
    const isBelow = (each: string): boolean =>
      [...roots].some((root) => !root || each.startsWith(`${root}/`));
    return [...roots, ...(await everyPath()).filter(isBelow)];
  }

  return async (operand, folders) => {
    const { word, access } = operand;
    const places = new Set(
      folders.map((folder) => (word.kind === 'dynamic' ? undefined : absolute(word.text, folder))),
    );
    const reached = await Promise.all(
      [...places].map(async (place) => (place ? reach(place, operand) : [undefined])),
    );
    return reached.flat().map((each) => ({ access, path: each }));
  };
}

function absolute(name: string, folder: string | undefined): string | undefined {
  return folder || path.isAbsolute(name) ? path.resolve(folder ?? '/', name) : undefined;
}

function inWorkspace(place: string): string {
  return `${place}/`.startsWith(`${WORKSPACE}/`) ? place.slice(WORKSPACE.length + 1) : place;
}
