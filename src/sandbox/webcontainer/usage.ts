import { LIMITS, type FileChange, type FileNode } from '../sandbox';

export interface Item {
  kind: FileNode['kind'];
  size: number;
  /** Differs after any change. */
  stamp?: string;
}

export type Items = Map<string, Item>;

export interface Usage {
  paths: number;
  workspaceBytes: number;
  fileBytes: number;
}

export function usageOf(items: Items): Usage {
  const usage = { paths: items.size, workspaceBytes: 0, fileBytes: 0 };
  for (const { size } of items.values()) {
    usage.workspaceBytes += size;
    usage.fileBytes = Math.max(usage.fileBytes, size);
  }
  return usage;
}

/** A workspace that is already past a limit may still shrink. */
export function excessOf(before: Usage, after: Usage): string | undefined {
  const past = (limit: keyof Usage): boolean => after[limit] > Math.max(LIMITS[limit], before[limit]);
  if (past('fileBytes')) return `A file may hold at most ${LIMITS.fileBytes / 2 ** 20} MB.`;
  if (past('workspaceBytes')) return `The workspace may hold at most ${LIMITS.workspaceBytes / 2 ** 20} MB.`;
  if (past('paths')) return `The workspace may hold at most ${LIMITS.paths.toLocaleString('en')} paths.`;
  return undefined;
}

export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Plays the changes through on paper first, so that a refusal changes nothing. */
export function refuseExcess(present: Items, changes: FileChange[]): void {
  const items = new Map(present);
  for (const { path, node } of changes) {
    if (items.get(path)?.kind === 'folder' && node?.kind !== 'folder') {
      for (const other of items.keys()) if (other.startsWith(`${path}/`)) items.delete(other);
    }
    items.delete(path);
    if (!node) continue;
    for (const parent of parentsOf(path)) items.set(parent, { kind: 'folder', size: 0 });
    items.set(path, { kind: node.kind, size: node.kind === 'file' ? node.bytes.length : 0 });
  }
  const excess = excessOf(usageOf(present), usageOf(items));
  if (excess) throw new Error(`${excess} Nothing was changed.`);
}
