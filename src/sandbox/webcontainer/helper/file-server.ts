import * as fs from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { LIMITS, WORKSPACE, type FileChange, type FileInfo, type FileNode } from '../../sandbox';
import type { FileServer } from '../protocol';
import { excessOf, parentsOf, refuseExcess, usageOf } from '../usage';
import { kindOf, Ledger, unlessGone } from './ledger';
import { requestLocal } from './request';

const MAX_LINKS = 40;
/** File times move in ticks. After this long, a second write is sure to get a later time than the first. */
const CLOCK_TICK_MS = 12;

const nextTick = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, CLOCK_TICK_MS));

export function createFileServer(root: string): FileServer {
  const ledger = new Ledger(root);
  let surveyed = usageOf(ledger.items);
  const lstat = (path: string): fs.Stats | undefined => unlessGone(() => fs.lstatSync(join(root, path)));

  function realPath(path: string): string | undefined {
    const done: string[] = [];
    const todo: string[] = [];
    const follow = (next: string): boolean => {
      const base = [WORKSPACE, root].find((folder) => `${next}/`.startsWith(`${folder}/`));
      if (isAbsolute(next) && !base) return false;
      if (base) done.length = 0;
      todo.unshift(...next.slice(base?.length).split('/'));
      return true;
    };
    if (!follow(path)) return undefined;
    for (let links = 0, name = todo.shift(); name !== undefined; name = todo.shift()) {
      if (name === '' || name === '.') continue;
      if (name === '..') {
        if (done.pop() === undefined) return undefined;
      } else if (!lstat(join(...done, name))?.isSymbolicLink()) {
        done.push(name);
      } else if (++links > MAX_LINKS || !follow(fs.readlinkSync(join(root, ...done, name)))) {
        return undefined;
      }
    }
    return done.join('/');
  }

  function nodeAt(path: string): FileNode | undefined {
    const stats = lstat(path);
    const kind = stats && kindOf(stats);
    if (!kind) return undefined;
    if (kind === 'folder') return { kind };
    if (kind === 'symlink') {
      const target = unlessGone(() => fs.readlinkSync(join(root, path)));
      if (target === undefined) return undefined;
      return { kind, target: target.startsWith(`${root}/`) ? WORKSPACE + target.slice(root.length) : target };
    }
    if (stats.size > LIMITS.fileBytes) throw new Error(`${path} is too large to read.`);
    const bytes = unlessGone(() => fs.readFileSync(join(root, path)));
    return bytes && { kind, bytes, executable: (stats.mode & 0o100) !== 0 };
  }

  function write({ path, node }: FileChange): void {
    const place = join(root, path);
    const parents = parentsOf(path);
    if (!node && parents.some((parent) => !lstat(parent)?.isDirectory())) return;
    // A file or a link in the way gives place to a folder, so a write never passes through a link.
    for (const parent of parents) makeWay(parent, 'folder');
    if (!node) return fs.rmSync(place, { recursive: true, force: true });
    makeWay(path, node.kind);
    if (node.kind === 'symlink') {
      const inside = node.target.startsWith(`${WORKSPACE}/`);
      fs.symlinkSync(inside ? root + node.target.slice(WORKSPACE.length) : node.target, place);
    } else if (node.kind === 'file') {
      fs.writeFileSync(place, node.bytes);
      fs.chmodSync(place, node.executable ? 0o755 : 0o644);
    }
  }

  function makeWay(path: string, kind: FileNode['kind']): void {
    const stats = lstat(path);
    if (stats && kindOf(stats) === kind && kind !== 'symlink') return;
    if (stats) fs.rmSync(join(root, path), { recursive: true, force: true });
    if (kind === 'folder') fs.mkdirSync(join(root, path));
  }

  function listBelow(folder: string): FileInfo[] {
    return (unlessGone(() => fs.readdirSync(join(root, folder))) ?? []).flatMap((name) => {
      const path = join(folder, name);
      const stats = lstat(path);
      const kind = stats && kindOf(stats);
      if (!kind) return [];
      const enter = kind === 'folder' && name !== 'node_modules' && name !== '.git';
      return [{ path, kind }, ...(enter ? listBelow(path) : [])];
    });
  }

  return {
    realPath: async (path) => realPath(path),
    read: async (path) => (realPath(dirname(path)) === undefined ? undefined : nodeAt(path && checked(path))),
    async list(folder) {
      if (realPath(folder) === undefined) return [];
      return listBelow(folder).sort((a, b) => (a.path < b.path ? -1 : 1));
    },
    async apply(changes) {
      for (const { path } of changes) checked(path);
      ledger.refresh(false);
      refuseExcess(ledger.items, changes);
      for (const change of changes) write(change);
      ledger.refresh(changes.some(({ path }) => path.includes('node_modules')));
      for (const { path } of changes) ledger.touched.add(path);
    },
    async reset(files) {
      for (const { path } of files) checked(path);
      for (const name of unlessGone(() => fs.readdirSync(root)) ?? []) write({ path: name, node: null });
      fs.mkdirSync(root, { recursive: true });
      for (const change of files) write(change);
      ledger.refresh(true);
      ledger.touched.clear();
      surveyed = usageOf(ledger.items);
      await nextTick();
    },
    async takeChanges() {
      ledger.refresh(false);
      const paths = [...ledger.touched].sort();
      ledger.touched.clear();
      if (paths.length > 0) await nextTick();
      return paths.flatMap((path): FileChange[] => {
        if (!ledger.items.has(path)) return [{ path, node: null }];
        if ((lstat(path)?.size ?? 0) > LIMITS.fileBytes) return [];
        return [{ path, node: nodeAt(path) ?? null }];
      });
    },
    async survey(packagesTouched) {
      ledger.refresh(packagesTouched);
      const before = surveyed;
      surveyed = usageOf(ledger.items);
      return { changed: ledger.touched.size > 0, excess: excessOf(before, surveyed) };
    },
    request: requestLocal,
  };
}

function checked(path: string): string {
  if (path.split('/').every((name) => !/^\.{0,2}$|\0/.test(name))) return path;
  throw new Error(`${JSON.stringify(path)} is not a path inside the workspace.`);
}
