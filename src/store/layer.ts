import { ownBytes } from '../../common/bytes';
import type { FileChange, FileNode } from '../sandbox/sandbox';

/** Browsers limit the size of one stored value. */
const CHUNK_BYTES = 16 * 2 ** 20;

export function bytesIn(changes: readonly FileChange[]): number {
  return changes.reduce((sum, { node }) => sum + (node?.kind === 'file' ? node.bytes.length : 0), 0);
}

export function withOwnBytes({ node, ...rest }: FileChange): FileChange {
  return { ...rest, node: node?.kind === 'file' ? { ...node, bytes: ownBytes(node.bytes) } : node };
}

/** An install touches thousands of files. As a few large rows, they are stored many times faster. */
export function chunksOf(changes: readonly FileChange[]): FileChange[][] {
  const chunks: FileChange[][] = [];
  let room = 0;
  for (const change of changes) {
    if (room <= 0) {
      chunks.push([]);
      room = CHUNK_BYTES;
    }
    chunks.at(-1)?.push(withOwnBytes(change));
    room -= bytesIn([change]);
  }
  return chunks;
}

/** What is left once the changes are applied in order; parents first. */
export function foldChanges(changes: readonly FileChange[]): FileChange[] {
  const kept = new Map<string, FileNode>();
  // Read backwards, the first word on a path is the last, and a later removal of a parent hides it.
  const emptied = new Set<string>();
  for (const { path, node } of changes.toReversed()) {
    if (node && !kept.has(path) && !isUnder(path, emptied)) kept.set(path, node);
    if (node?.kind !== 'folder') emptied.add(path);
  }
  return [...kept].map(([path, node]) => ({ path, node })).sort((a, b) => (a.path < b.path ? -1 : 1));
}

function isUnder(path: string, folders: Set<string>): boolean {
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    if (folders.has(path.slice(0, end))) return true;
  }
  return false;
}
