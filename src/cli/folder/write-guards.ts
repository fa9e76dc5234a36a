import fs from 'node:fs';
import { join, posix } from 'node:path';
import type { FileNode, WORKSPACE } from '../../sandbox/sandbox';

const SANDBOX_ROOT: typeof WORKSPACE = '/workspace';

/** `.git` as any file system may read it: in any case, with invisible or trailing marks, or by its short name. */
const GIT_FOLDER = /^(\.git|git~1)[. ]*(:.*)?$/i;
const INVISIBLE = /\p{Cf}/gu;

/** A path is left as it is on purpose. */
export class Refusal extends Error {}

/** Refuses a path that leads anywhere but plainly down from the root. */
export function checkName(path: string): void {
  const parts = path.split('/');
  const odd = process.platform === 'win32' ? /^[. ]*$|[\\:\0]/ : /^\.{0,2}$|\0/;
  if (parts.some((part) => odd.test(part))) throw new Refusal('its name leads outside the folder');
  if (parts.some((part) => GIT_FOLDER.test(part.replace(INVISIBLE, ''))))
    throw new Refusal('.git is never written');
}

/** Refuses a path that is reached through a link. Answers whether its folder exists. */
export function checkFolders(root: string, path: string): boolean {
  const parts = path.split('/');
  for (let depth = 1; depth < parts.length; depth++) {
    const folder = parts.slice(0, depth).join('/');
    const stats = fs.lstatSync(join(root, folder), { throwIfNoEntry: false });
    if (!stats) return false;
    if (!stats.isDirectory())
      throw new Refusal(`${folder} is ${stats.isSymbolicLink() ? 'a link' : 'not a folder'}`);
  }
  return true;
}

/** A link that leaves the folder would lead the next program that writes through it there. */
export function linkInside(path: string, target: string): FileNode {
  const folder = posix.dirname(posix.join(SANDBOX_ROOT, path));
  const goal = posix.resolve(folder, target);
  // After a name, where `..` leads depends on whether that name is a link itself.
  const climbsLate = target
    .replace(/^(\.\.?\/+)*/, '')
    .split(/[\\/]/)
    .slice(1)
    .includes('..');
  const climbs = target.split('/').filter((part) => part === '..').length;
  if (climbsLate || climbs >= path.split('/').length || !`${goal}/`.startsWith(`${SANDBOX_ROOT}/`)) {
    throw new Refusal('it is a link that may lead outside the folder');
  }
  return { kind: 'symlink', target: posix.isAbsolute(target) ? posix.relative(folder, goal) || '.' : target };
}
