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

/** What the opened folder held that the session was not given. A folder's path ends with a slash. */
export function leftOutOf(history: History): string[] {
  return allOf(history, 'checkpoint').flatMap(({ leftOut = [] }) => leftOut);
}

/** The project as the user brought it. A secret that they admitted later was always part of it. */
export function importedFiles(history: History): FileTable {
  const files: FileTable = new Map();
  const checkpoints = allOf(history, 'checkpoint');
  const leftOut = checkpoints[0]?.leftOut;
  for (const { by, changes, admitted } of checkpoints) {
    // A log without `leftOut` does not mark its admissions either, so they are known only by their names.
    const wasThere = (path: string): boolean | undefined =>
      leftOut ? admitted && leftOut.includes(path) : by === 'user' && !files.has(path) && looksSecret(path);
    applyChanges(files, by === 'import' ? changes : changes.filter(({ path }) => wasThere(path)));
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
