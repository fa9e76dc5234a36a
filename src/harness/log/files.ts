import { isPythonLayerPath } from '../../../common/python-paths';
import type { FileChange, FileNode } from '../../sandbox/sandbox';
import { blobOf, type HashedBytes, type ReadBlob } from './blob';
import type { EntryOf, FileRecord, History } from './entry';

export type FileTable = Map<string, FileRecord>;
export type RecordChange = EntryOf<'checkpoint'>['changes'][number];

/** `node_modules`, Python's packages and `.git` are stored beside the log: they are large, and can be made again. */
export function isLayerPath(path: string): boolean {
  return /(^|\/)(node_modules|\.git)(\/|$)/.test(path) || isPythonLayerPath(path);
}

/** The workspace as it stood at the end of this history. */
export function filesOf(history: History): FileTable {
  const files: FileTable = new Map();
  for (const entry of history) {
    if (entry.type === 'checkpoint') applyChanges(files, entry.changes);
  }
  return files;
}

export function applyChanges(files: FileTable, changes: RecordChange[]): void {
  for (const { path, record } of changes) {
    if (record) files.set(path, record);
    else files.delete(path);
  }
}

/** What turns `before` into `after`, sorted by path. */
export function changesBetween(before: FileTable, after: FileTable): RecordChange[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => !sameRecord(before.get(path), after.get(path)))
    .sort()
    .map((path) => ({ path, record: after.get(path) ?? null }));
}

export function sameRecord(a: FileRecord | undefined, b: FileRecord | undefined): boolean {
  if (a?.kind === 'file' && b?.kind === 'file') return a.hash === b.hash && a.executable === b.executable;
  if (a?.kind === 'symlink' && b?.kind === 'symlink') return a.target === b.target;
  return a?.kind === b?.kind;
}

export function recordOf(node: FileNode): { record: FileRecord; blob?: HashedBytes } {
  if (node.kind !== 'file') return { record: node };
  const blob = blobOf(node.bytes);
  return {
    record: { kind: 'file', hash: blob.hash, size: node.bytes.length, executable: node.executable },
    blob,
  };
}

/** Files whose stored contents are gone are left out, and named in `missing`. */
export async function loadFiles(
  files: FileTable,
  readBlobs: (hashes: string[]) => Promise<Awaited<ReturnType<ReadBlob>>[]>,
): Promise<{ changes: FileChange[]; missing: string[] }> {
  const hashes = [...files.values()].flatMap((record) => (record.kind === 'file' ? [record.hash] : []));
  const contents = await readBlobs(hashes);
  const byHash = new Map(hashes.map((hash, index) => [hash, contents[index]]));
  const changes: FileChange[] = [];
  const missing: string[] = [];
  for (const [path, record] of files) {
    const bytes = record.kind === 'file' ? byHash.get(record.hash) : undefined;
    if (record.kind !== 'file') changes.push({ path, node: record });
    else if (bytes) changes.push({ path, node: { kind: 'file', bytes, executable: record.executable } });
    else missing.push(path);
  }
  return { changes, missing };
}
