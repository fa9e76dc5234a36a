import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import type { FileChange, FileNode, WORKSPACE } from '../../sandbox/sandbox';
import { sameNode } from '../same-node';
import { nodeAt } from './read-folder';

const SANDBOX_ROOT: typeof WORKSPACE = '/workspace';

/** `.git` as any file system may read it: in any case, with invisible or trailing marks, or by its short name. */
const GIT_FOLDER = /^(\.git|git~1)[. ]*(:.*)?$/i;
const INVISIBLE = /\p{Cf}/gu;

export interface Written {
  written: string[];
  deleted: string[];
  /** Left as they were on purpose. */
  refused: { path: string; reason: string }[];
  failed: { path: string; reason: string }[];
}

class Refusal extends Error {}

/**
 * Applies `changes`, in which each deleted path is listed, to the folder that `given` was read from. A path
 * is touched only while it still is exactly what the sandbox was given.
 */
export function writeBack(root: string, given: FileChange[], changes: FileChange[]): Written {
  const before = new Map(given.map(({ path, node }) => [path, node ?? undefined]));
  const report: Written = { written: [], deleted: [], refused: [], failed: [] };
  const sorted = changes.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  // Children are deleted before their folders, and written after them.
  const ordered = [...sorted.filter(({ node }) => !node).reverse(), ...sorted.filter(({ node }) => node)];

  for (const { path, node } of ordered) {
    try {
      const was = before.get(path);
      const changed = applyOne(
        root,
        path,
        was,
        node?.kind === 'symlink' ? linkInside(path, node.target) : node,
      );
      if (changed && (node ?? was)?.kind !== 'folder') report[node ? 'written' : 'deleted'].push(path);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (error instanceof Refusal) report.refused.push({ path, reason: message });
      else report.failed.push({ path, reason: `the system refused (${code ?? message})` });
    }
  }
  return report;
}

function applyOne(root: string, path: string, was: FileNode | undefined, wanted: FileNode | null): boolean {
  if (!checkPlace(root, path) && !wanted) return false;
  const place = join(root, path);
  const stats = fs.lstatSync(place, { throwIfNoEntry: false });
  const now = stats && nodeAt(root, path, stats);
  if (stats && !now) throw new Refusal('it is not a regular file');
  if (sameNode(now, wanted)) return false;
  if (!was && now) throw new Refusal('a file that the sandbox was not given is already there');
  if (!sameNode(now, was)) throw new Refusal('it changed on disk meanwhile');

  if (now?.kind === 'folder') {
    if (fs.readdirSync(place).length > 0) throw new Refusal('it holds files that were not deleted');
    fs.rmdirSync(place);
  } else if (now && (!wanted || wanted.kind === 'folder')) {
    fs.unlinkSync(place);
  }
  if (wanted) write(place, wanted, now?.kind === 'file' ? stats?.mode : undefined);
  return true;
}

/** Refuses a path that leads anywhere but plainly down from the root. Answers whether its folder exists. */
function checkPlace(root: string, path: string): boolean {
  const parts = path.split('/');
  const odd = process.platform === 'win32' ? /^[. ]*$|[\\:\0]/ : /^\.{0,2}$|\0/;
  if (parts.some((part) => odd.test(part))) throw new Refusal('its name leads outside the folder');
  if (parts.some((part) => GIT_FOLDER.test(part.replace(INVISIBLE, ''))))
    throw new Refusal('.git is never written');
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
function linkInside(path: string, target: string): FileNode {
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

/** By renaming, so that no file is ever half written, and a hard link's other names are left alone. */
function write(place: string, node: FileNode, oldMode: number | undefined): void {
  fs.mkdirSync(node.kind === 'folder' ? place : dirname(place), { recursive: true });
  if (node.kind === 'folder') return;
  const draft = join(dirname(place), `.tabwright-${randomUUID()}`);
  try {
    if (node.kind === 'symlink') {
      fs.symlinkSync(node.target, draft);
    } else {
      fs.writeFileSync(draft, node.bytes, { flag: 'wx', mode: oldMode ?? (node.executable ? 0o777 : 0o666) });
      if (oldMode !== undefined) fs.chmodSync(draft, withExecutable(oldMode & 0o777, node.executable));
    }
    fs.renameSync(draft, place);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function withExecutable(mode: number, executable: boolean): number {
  if (Boolean(mode & 0o100) === executable) return mode;
  return executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}
