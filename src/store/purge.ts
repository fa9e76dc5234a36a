import { blobsOfRow } from './entry-rows';
import { allRows, type SessionRow } from './session-row';
import { rowsOf, type Transaction } from './tables';

/**
 * Removes the chosen sessions, and then each blob that no other refers to. It is one transaction, so that no
 * append can come to need a blob between the count and the sweep.
 */
export async function purge(
  transaction: Transaction,
  choose: (all: SessionRow[]) => SessionRow[],
): Promise<void> {
  const rows = await allRows(transaction);
  const doomed = choose(rows);
  if (doomed.length === 0) return;

  for (const { id } of doomed) {
    for (const table of ['sessions', 'folders'] as const) transaction.delete(table, id);
    for (const table of ['entries', 'layers', 'withheld', 'folders'] as const)
      transaction.delete(table, rowsOf(id));
  }

  const unused = new Set(await transaction.keys('blobs'));
  for (const { id } of rows) {
    for (const row of await transaction.values('entries', rowsOf(id))) {
      for (const hash of blobsOfRow(row)) unused.delete(hash);
    }
  }
  for (const hash of unused) transaction.delete('blobs', hash);
}
