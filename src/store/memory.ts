import { EVERY_KEY, type Range, type Table, type Transact, type Transaction } from './tables';

/** Tables that last as long as the page. There is no rollback, as the store checks before it writes. */
export function memoryTables(): Transact {
  const tables = new Map<Table, Map<string, unknown>>();
  const rows = (table: Table): Map<string, unknown> => {
    const found = tables.get(table) ?? new Map<string, unknown>();
    tables.set(table, found);
    return found;
  };
  const keysIn = (table: Table, [first, last]: Range = EVERY_KEY): string[] =>
    [...rows(table).keys()].filter((key) => key >= first && key <= last).sort();

  // Copies go in and out, so that a caller who transfers a buffer does not empty the store.
  const transaction: Transaction = {
    get: async (table, key) => structuredClone(rows(table).get(key)),
    keys: async (table, range) => keysIn(table, range),
    values: async (table, range) => keysIn(table, range).map((key) => structuredClone(rows(table).get(key))),
    put: (table, key, value) => void rows(table).set(key, structuredClone(value)),
    delete(table, keys) {
      for (const key of typeof keys === 'string' ? [keys] : keysIn(table, keys)) rows(table).delete(key);
    },
  };

  let last: Promise<unknown> = Promise.resolve();
  return (_mode, _tables, work) => {
    const result = last.then(() => work(transaction));
    last = result.catch(() => {});
    return result;
  };
}
