import { openDB, unwrap, wrap, type IDBPDatabase } from 'idb';
import { isNamed, storeError } from './errors';
import { EVERY_KEY, TABLES, type Range, type Table, type Transact } from './tables';

export const DATABASE = 'tabwright';

/** One step for each version. Add to the end, and freeze a sample of the old version in test/frozen. */
const MIGRATIONS: ((database: IDBPDatabase) => void)[] = [
  (database) => TABLES.forEach((table) => database.createObjectStore(table)),
];

/** Rejects if the database cannot be opened. */
export async function indexedDbTables(): Promise<Transact> {
  let connection: Promise<IDBPDatabase> | undefined;
  const connect = (): Promise<IDBPDatabase> =>
    (connection ??= openDB(DATABASE, MIGRATIONS.length, {
      upgrade: (database, from) => MIGRATIONS.slice(from).forEach((migrate) => migrate(database)),
      // A newer version in another tab cannot upgrade until this connection is out of its way.
      blocking(_current, _wanted, event) {
        (event.target as IDBDatabase).close();
        connection = undefined;
      },
      terminated: () => (connection = undefined),
    }).catch((error: unknown) => {
      connection = undefined;
      throw isNamed(error, 'VersionError') ? storeError('NewerVersionError') : error;
    }));
  await connect();

  return async (mode, tables, work) => {
    // Only reads get idb's promises. The transaction reports on all the writes.
    const transaction = unwrap(await connect()).transaction(tables, mode);
    const { done } = wrap(transaction);
    const failure = done.catch((error: unknown) => transaction.error ?? error);
    const open = (table: Table): IDBObjectStore => transaction.objectStore(table);
    try {
      const result = await work({
        get: (table, key) => wrap(open(table).get(key)),
        keys: async (table, range) => (await wrap(open(table).getAllKeys(bounds(range)))).map(String),
        lastKey: async (table, range) =>
          (await wrap(open(table).openKeyCursor(bounds(range), 'prev')))?.key.toString(),
        values: (table, range) => wrap(open(table).getAll(bounds(range))),
        put: (table, key, value) => void open(table).put(value, key),
        delete: (table, keys) => void open(table).delete(typeof keys === 'string' ? keys : bounds(keys)),
      });
      // A full disk may show only at the commit.
      if (mode === 'readwrite') {
        // Left to itself, the browser would first wait for an answer to each write.
        transaction.commit();
        await done;
      }
      return result;
    } catch (error) {
      abort(transaction);
      const full = [error, await failure].some((cause) => isNamed(cause, 'QuotaExceededError'));
      throw full ? storeError('QuotaExceededError') : error;
    }
  };
}

function bounds([first, last]: Range = EVERY_KEY): IDBKeyRange {
  return IDBKeyRange.bound(first, last);
}

function abort(transaction: { abort(): void }): void {
  try {
    transaction.abort();
  } catch {
    // It had already ended.
  }
}
