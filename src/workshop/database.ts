import { openDB, type IDBPObjectStore } from 'idb';

type Store = IDBPObjectStore<unknown, [string], string, 'readwrite'>;
type InStore = <Result>(use: (store: Store) => Promise<Result>) => Promise<Result>;

/** A database of one store, which is open only for the length of each use. */
export function inStore(databaseName: string, storeName: string): InStore {
  return async (use) => {
    const database = await openDB(databaseName, 1, {
      upgrade: (fresh) => fresh.createObjectStore(storeName),
    });
    try {
      const { store, done } = database.transaction(storeName, 'readwrite');
      return (await Promise.all([use(store), done]))[0];
    } finally {
      database.close();
    }
  };
}
