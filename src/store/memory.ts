import { createQueue } from '../../common/queue';
import { EVERY_KEY, type Range, type Table, type Transact, type Transaction } from './tables';

/** Tables that last as long as the page. */
export function memoryTables(): Transact {
  const tables = new Map<Table, Map<string, unknown>>();
  const rows = (table: Table): Map<string, unknown> => {
    const found = tables.get(table) ?? new Map<string, unknown>();
    tables.set(table, found);
    return found;
  };
  const keysIn = (table: Table, [first, last]: Range = EVERY_KEY): string[] =>
    [...rows(table).keys()].filter((key) => key >= first && key <= last).sort();

  /** What the present transaction has replaced. */
  let replaced: Parameters<typeof write>[] = [];
  function write(table: Table, key: string, value: unknown): void {
    replaced.push([table, key, rows(table).get(key)]);
    if (value === undefined) rows(table).delete(key);
    else rows(table).set(key, value);
  }

  // Copies go in and out, so that a caller who transfers a buffer does not empty the store.
  const transaction: Transaction = {
    get: async (table, key) => structuredClone(rows(table).get(key)),
    keys: async (table, range) => keysIn(table, range),
    lastKey: async (table, range) => keysIn(table, range).at(-1),
    values: async (table, range) => keysIn(table, range).map((key) => structuredClone(rows(table).get(key))),
    put: (table, key, value) => write(table, key, structuredClone(value)),
    delete(table, keys) {
      for (const key of typeof keys === 'string' ? [keys] : keysIn(table, keys)) write(table, key, undefined);
    },
  };

  const inTurn = createQueue();
  return (_mode, _tables, work) =>
    inTurn(async () => {
      try {
        return await work(transaction);
      } catch (error) {
        for (const row of replaced.toReversed()) write(...row);
        throw error;
      } finally {
        replaced = [];
      }
    });
}
