import * as z from 'zod';
import { storeError } from './errors';
import type { SessionRecord } from './store';
import { positionOf, rowsOf, type Table, type Transaction } from './tables';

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

const SessionRow = z.object({
  id: z.string(),
  title: z.string().catch(''),
  project: z.string().catch('project'),
  origin: z.enum(ORIGINS).catch('import'),
  parent: z.object({ session: z.string(), callId: z.string() }).optional().catch(undefined),
  withheld: z.array(z.string()).catch([]),
  created: z.number().catch(0),
  updated: z.number().catch(0),
  bytes: z.number().catch(0),
  entryCount: z.int().min(0),
  layerCount: z.int().min(0),
  writer: z.string().optional().catch(undefined),
  trashed: z.number().optional().catch(undefined),
});
export type SessionRow = z.infer<typeof SessionRow>;

/** What reading a session's row may need. */
export const ROW_TABLES = ['sessions', 'entries', 'layers'] as const satisfies Table[];

export function recordOfRow({ layerCount, writer, trashed, ...record }: SessionRow): SessionRecord {
  return record;
}

/** A damaged row is made again from its log's keys, so that the next append overwrites nothing. */
async function parseRow(transaction: Transaction, id: string, value: unknown): Promise<SessionRow> {
  const { data } = SessionRow.safeParse(value);
  if (data) return data;
  const count = async (table: Table): Promise<number> => {
    const last = (await transaction.keys(table, rowsOf(id))).at(-1);
    return last ? positionOf(last) + 1 : 0;
  };
  const counts = { entryCount: await count('entries'), layerCount: await count('layers') };
  return SessionRow.parse({ title: 'Recovered session', ...Object(value), id, ...counts });
}

export async function findRow(transaction: Transaction, id: string): Promise<SessionRow | undefined> {
  const value = await transaction.get('sessions', id);
  return value === undefined ? undefined : parseRow(transaction, id, value);
}

export async function liveRow(transaction: Transaction, id: string): Promise<SessionRow> {
  const row = await findRow(transaction, id);
  if (!row || row.trashed !== undefined) throw storeError('NoSessionError');
  return row;
}

export async function allRows(transaction: Transaction): Promise<SessionRow[]> {
  const [ids, values] = await Promise.all([transaction.keys('sessions'), transaction.values('sessions')]);
  return Promise.all(ids.map((id, index) => parseRow(transaction, id, values[index])));
}
