import type { ReadBlob } from '../harness/log/blob';
import type { FileRecord, History } from '../harness/log/entry';
import { applyChanges, changesBetween, type FileTable } from '../harness/log/files';
import { allOf } from '../harness/log/tree';
import { looksSecret } from '../harness/policy/secrets';
import type { FileChange, FileNode } from '../sandbox/sandbox';
import { foldersAbove } from './paths';

/** A file or a link that differs. Folders come and go with what is in them. */
export interface Change {
  path: string;
  before?: FileRecord;
  after?: FileRecord;
}

/** The project as the user brought it. A secret that they admitted later was always part of it. */
export function importedFiles(history: History): FileTable {
  const files: FileTable = new Map();
  for (const { by, changes } of allOf(history, 'checkpoint')) {
    if (by === 'import') applyChanges(files, changes);
    if (by === 'user')
      applyChanges(
        files,
        changes.filter(({ path }) => !files.has(path) && looksSecret(path)),
      );
  }
  return files;
}

export function changedFiles(before: FileTable, after: FileTable): Change[] {
  const unlessFolder = (record: FileRecord | undefined): FileRecord | undefined =>
    record?.kind === 'folder' ? undefined : record;
  return changesBetween(before, after)
    .map(({ path }) => ({
      path,
      before: unlessFolder(before.get(path)),
      after: unlessFolder(after.get(path)),
    }))
    .filter((change) => change.before || change.after);
}

export async function nodeOf(path: string, record: FileRecord, readBlob: ReadBlob): Promise<FileNode> {
  if (record.kind !== 'file') return record;
  const bytes = await readBlob(record.hash);
  if (!bytes) throw new Error(`The stored contents of ${path} are missing from this browser.`);
  return { kind: 'file', bytes, executable: record.executable };
}

/** What takes one change back. It refuses to take other files along. */
export async function reverted(
  { path, before }: Change,
  now: FileTable,
  readBlob: ReadBlob,
): Promise<FileChange[]> {
  if (!before) return [{ path, node: null }];
  const obstacle =
    foldersAbove(path).find((folder) => (now.get(folder)?.kind ?? 'folder') !== 'folder') ??
    [...now].find(([other, { kind }]) => kind !== 'folder' && other.startsWith(`${path}/`))?.[0];
  if (obstacle) throw new Error(`${obstacle} is in the way of ${path}. Revert that first.`);
  const restore = { path, node: await nodeOf(path, before, readBlob) };
  return (now.get(path)?.kind ?? before.kind) === before.kind ? [restore] : [{ path, node: null }, restore];
}
