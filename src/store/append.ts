import { ownBytes } from '../../common/bytes';
import type { Entry } from '../harness/log/entry';
import { withOwnBytes } from '../sandbox/nodes';
import { storeError } from './errors';
import { bytesIn, chunksOf } from './layer';
import { findRow, requireLive } from './session-row';
import type { Batch, LogEnd } from './store';
import { countRows, keyAt, type Table, type Transaction } from './tables';

const TITLE_LENGTH = 80;
/** While calls follow each other quickly, the session's time and size may fall this far behind. */
const MAX_LAG = { milliseconds: 1_000, bytes: 64_000 };

/** Each further table is one more lock to take. */
export function tablesFor({ blobs, layer = [] }: Batch): Table[] {
  return blobs.length + layer.length > 0
    ? ['sessions', 'entries', 'blobs', 'layers']
    : ['sessions', 'entries'];
}

/** Every call waits for one of these, so the writes do not wait for the token's check. A wrong token undoes them. */
export async function append(
  t: Transaction,
  id: string,
  token: string,
  batch: Batch,
  end?: LogEnd,
): Promise<LogEnd> {
  const [found, next] = await Promise.all([findRow(t, id), writeBatch(t, id, batch, end)]);
  const row = requireLive(found);
  if (row.writer !== token) throw storeError('LostWriterError');

  const last = batch.entries.at(-1);
  const isCallWaiting = last?.type === 'assistant' && last.calls.length > 0;
  const [title, updated] = [row.title || titleFrom(batch.entries), Date.now()];
  const isRecent = updated - row.updated < MAX_LAG.milliseconds && next.uncountedBytes < MAX_LAG.bytes;
  if (isCallWaiting && isRecent && title === row.title) return next;
  t.put('sessions', id, { ...row, title, updated, bytes: row.bytes + next.uncountedBytes });
  return { ...next, uncountedBytes: 0 };
}

export async function writeBatch(t: Transaction, id: string, batch: Batch, end?: LogEnd): Promise<LogEnd> {
  const { entries, blobs, layer = [] } = batch;
  let position = end?.position ?? (await countRows(t, 'entries', id));
  let layerPosition = layer.length > 0 ? await countRows(t, 'layers', id) : 0;
  let uncountedBytes = (end?.uncountedBytes ?? 0) + bytesIn(layer);
  for (const entry of entries) {
    const json = JSON.stringify(entry);
    t.put('entries', keyAt(id, position++), json);
    uncountedBytes += json.length;
  }
  for (const [hash, bytes] of new Map(blobs.map((blob) => [blob.hash, blob.bytes]))) {
    t.put('blobs', hash, ownBytes(bytes));
    uncountedBytes += bytes.length;
  }
  for (const chunk of chunksOf(layer)) t.put('layers', keyAt(id, layerPosition++), chunk.map(withOwnBytes));
  return { position, uncountedBytes };
}

/** The first line of the user's first words. */
export function titleFrom(entries: Entry[]): string {
  const text = entries.flatMap((entry) => (entry.type === 'user' && entry.text.trim()) || [])[0] ?? '';
  const letters = [...(text.split(/[\r\n]/, 1)[0] ?? '').slice(0, 2 * TITLE_LENGTH + 1)];
  return letters.length > TITLE_LENGTH ? `${letters.slice(0, TITLE_LENGTH - 1).join('')}…` : letters.join('');
}
