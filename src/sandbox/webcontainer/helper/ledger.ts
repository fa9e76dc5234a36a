import { lstatSync, mkdirSync, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import type { FileNode } from '../../sandbox';
import type { Item, Items } from '../usage';

export function kindOf(stats: Stats): FileNode['kind'] | undefined {
  if (stats.isSymbolicLink()) return 'symlink';
  if (stats.isDirectory()) return 'folder';
  return stats.isFile() ? 'file' : undefined;
}

/** Programs are running, so whatever was just listed may be gone. */
export function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (/^(ENOENT|ENOTDIR|EISDIR|EINVAL)$/.test((error as NodeJS.ErrnoException).code ?? ''))
      return undefined;
    throw error;
  }
}

/**
 * Finds what changed by comparing file times, because the container's watcher reports late and gives no
 * sign of having caught up. Only packages, which are too many to visit after each command, rely on it.
 */
export class Ledger {
  items: Items = new Map();
  readonly touched = new Set<string>();
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  refresh(packagesTouched: boolean): void {
    const before = this.items;
    const after: Items = new Map();
    const unvisited = new Set<string>();

    const visit = (folder: string, inPackages: boolean): void => {
      for (const name of unlessGone(() => readdirSync(join(this.#root, folder))) ?? []) {
        const path = folder ? `${folder}/${name}` : name;
        const item = this.#itemAt(path);
        if (!item) continue;
        after.set(path, item);
        const old = before.get(path);
        const same = old?.stamp === item.stamp;
        if (item.kind === 'folder' ? old?.kind !== 'folder' : !same) this.touched.add(path);
        if (item.kind !== 'folder') continue;
        const packages = name === 'node_modules';
        if (packages && !inPackages && same && !packagesTouched) unvisited.add(path);
        else visit(path, inPackages || packages);
      }
    };
    mkdirSync(this.#root, { recursive: true });
    visit('', false);

    for (const [path, item] of before) {
      if (after.has(path)) continue;
      if (unvisited.has(/^(?:.*?\/)??node_modules(?=\/)/s.exec(path)?.[0] ?? '')) after.set(path, item);
      else this.touched.add(path);
    }
    this.items = after;
  }

  #itemAt(path: string): Item | undefined {
    const stats = unlessGone(() => lstatSync(join(this.#root, path)));
    const kind = stats && kindOf(stats);
    if (!kind) return undefined;
    const stamp = [stats.mode, stats.size, stats.ino, stats.mtimeMs, stats.ctimeMs].join();
    return { kind, size: kind === 'file' ? stats.size : 0, stamp };
  }
}
