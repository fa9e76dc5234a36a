import * as z from 'zod';
import { storeError } from './errors';
import type { SessionRecord } from './store';
import { countRows, type Transaction } from './tables';

export const ORIGINS = [
  'demo',
  'empty',
  'starter',
  'folder',
  'zip',
  'import',
  'link',
  'subagent',
  'lab',
] as const;

/** A damaged field costs only itself, and the log does not depend on any of them. */
const SessionRow = z.object({
  id: z.string(),
  title: z.string().catch('Recovered session'),
  project: z.string().catch('project'),
  origin: z.enum(ORIGINS).catch('import'),
  parent: z.object({ session: z.string(), callId: z.string() }).optional().catch(undefined),
  withheld: z.array(z.string()).catch([]),
  created: z.number().catch(0),
  updated: z.number().catch(0),
  bytes: z.number().catch(0),
  writer: z.string().optional().catch(undefined),
  trashed: z.number().optional().catch(undefined),
});
export type SessionRow = z.infer<typeof SessionRow>;

const parseRow = (id: string, value: unknown): SessionRow => SessionRow.parse({ ...Object(value), id });

export async function recordOfRow(
  transaction: Transaction,
  { writer, trashed, ...record }: SessionRow,
): Promise<SessionRecord> {
  return { ...record, entryCount: await countRows(transaction, 'entries', record.id) };
}

export async function findRow(transaction: Transaction, id: string): Promise<SessionRow | undefined> {
  const value = await transaction.get('sessions', id);
  return value === undefined ? undefined : parseRow(id, value);
}

export function requireLive(row: SessionRow | undefined): SessionRow {
  if (!row || row.trashed !== undefined) throw storeError('NoSessionError');
  return row;
}

export async function allRows(transaction: Transaction): Promise<SessionRow[]> {
  const [ids, values] = await Promise.all([transaction.keys('sessions'), transaction.values('sessions')]);
  return ids.map((id, index) => parseRow(id, values[index]));
}
