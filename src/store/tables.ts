/**
 * What each table holds, by key:
 * - sessions  `ID`           the writer's token, the time it was trashed, and the record without `entryCount`
 * - entries   `ID/POSITION`  one entry, as JSON
 * - layers    `ID/POSITION`  a batch of changes to `node_modules` and `.git`
 * - withheld  `ID/PATH`      a secret-looking file
 * - folders   `ID`           the link to a folder on disk
 *             `ID/POSITION`  a backup of what was replaced there
 * - blobs     `HASH`         bytes, shared by all sessions
 * - packages  any key        what was fetched from a registry
 */
export const TABLES = ['sessions', 'entries', 'layers', 'withheld', 'folders', 'blobs', 'packages'] as const;
export type Table = (typeof TABLES)[number];

/** The first and the last key, both included. */
export type Range = readonly [string, string];

/** Await nothing but its own reads inside one: IndexedDB closes a transaction that waits for anything else. */
export interface Transaction {
  get(table: Table, key: string): Promise<unknown>;
  keys(table: Table, range?: Range): Promise<string[]>;
  lastKey(table: Table, range: Range): Promise<string | undefined>;
  values(table: Table, range?: Range): Promise<unknown[]>;
  put(table: Table, key: string, value: unknown): void;
  delete(table: Table, keys: string | Range): void;
}

/**
 * Sorted key-value tables: all that the store needs of IndexedDB, and so all that memory must imitate.
 * When `work` throws, its writes are undone.
 */
export type Transact = <Result>(
  mode: 'readonly' | 'readwrite',
  tables: readonly Table[],
  work: (transaction: Transaction) => Result | Promise<Result>,
) => Promise<Result>;

export const EVERY_KEY: Range = ['', '\uffff'];

export function keyAt(session: string, position: number): string {
  return `${session}/${String(position).padStart(9, '0')}`;
}

export function positionOf(key: string): number {
  return Number(key.slice(key.lastIndexOf('/') + 1));
}

/** A session's rows: all of them, or those from a position on. */
export function rowsOf(session: string, from?: number): Range {
  return [from === undefined ? `${session}/` : keyAt(session, from), `${session}/\uffff`];
}

/** The position of a session's next row. */
export async function countRows(transaction: Transaction, table: Table, session: string): Promise<number> {
  const last = await transaction.lastKey(table, rowsOf(session));
  return last ? positionOf(last) + 1 : 0;
}
