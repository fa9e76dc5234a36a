import { inBatches } from '../../common/batches';
import type { Entry } from '../harness/log/entry';
import type { LayerChange } from '../harness/log/layer';
import { historyOf } from '../harness/log/tree';
import type { FileChange } from '../sandbox/sandbox';

export function bytesIn(changes: readonly FileChange[]): number {
  return changes.reduce((sum, { node }) => sum + (node?.kind === 'file' ? node.bytes.length : 0), 0);
}

/** An install touches thousands of files. As a few large rows, they are stored many times faster. */
export function chunksOf(changes: Iterable<FileChange>): Iterable<FileChange[]> {
  return inBatches(changes, (change) => bytesIn([change]));
}

/** What is left once the changes are applied in order; parents first. */
export function foldChanges(changes: readonly FileChange[]): FileChange[] {
  const left = changes.toReversed().filter(survivors());
  return left.map(({ path, node }) => ({ path, node })).sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A filter for changes that come newest first: the first word on a path is the last, and a removal hides all below. */
export function survivors(): (change: FileChange) => boolean {
  const [kept, emptied] = [new Set<string>(), new Set<string>()];
  return ({ path, node }) => {
    const survives = node !== null && !kept.has(path) && !isUnder(path, emptied);
    if (survives) kept.add(path);
    if (node?.kind !== 'folder') emptied.add(path);
    return survives;
  };
}

/** An entry that was damaged has lost its id, and must not take the packages or the repository with it. */
export function onBranchOf(entries: Entry[]): (change: LayerChange) => boolean {
  const branch = new Set(historyOf(entries).map((entry) => entry.id));
  const elsewhere = new Set(entries.flatMap((entry) => (branch.has(entry.id) ? [] : [entry.id])));
  return ({ checkpoint = '' }) => !elsewhere.has(checkpoint);
}

function isUnder(path: string, folders: Set<string>): boolean {
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    if (folders.has(path.slice(0, end))) return true;
  }
  return false;
}
