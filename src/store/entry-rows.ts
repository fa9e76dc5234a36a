import * as z from 'zod';
import { shortened } from '../../common/words';
import { MAX_JSON_DEPTH, nestsDeeperThan } from '../../common/json';
import { blobsOf, Entry, Milliseconds } from '../harness/log/entry';

/** As much of an unreadable entry's place in the tree as survives. */
const Head = z
  .object({
    id: z.string().optional().catch(undefined),
    parent: z.string().nullable().optional().catch(undefined),
    time: Milliseconds.optional().catch(undefined),
  })
  .catch({});

type Reading = { entry: Entry } | { head: z.infer<typeof Head>; problem: string };

function readRow(row: unknown): Reading {
  let value: unknown;
  try {
    value = JSON.parse(String(row));
  } catch {
    return { head: {}, problem: row === undefined ? 'It is missing.' : 'It is not valid JSON.' };
  }
  if (nestsDeeperThan(MAX_JSON_DEPTH.inLog, value))
    return { head: Head.parse(value), problem: 'It nests too deeply.' };
  const { data, error } = Entry.safeParse(value);
  if (data) return { entry: data };
  const field = error.issues[0]?.path.join('.');
  const problem =
    field === 'type'
      ? 'This version does not know its type.'
      : `Its ${field ? `"${shortened(field, 80)}"` : 'shape'} is not what this version expects.`;
  return { head: Head.parse(value), problem };
}

/**
 * One entry for each row of JSON. A row that cannot be read becomes a 'damaged' entry in the same place in
 * the tree, so that it costs only itself. `offset` is the position of the first row in its session.
 */
export function entriesFromRows(rows: readonly unknown[], offset = 0): Entry[] {
  const readings = rows.map(readRow);
  const entries: Entry[] = [];
  for (const [index, reading] of readings.entries()) {
    if ('entry' in reading) {
      entries.push(reading.entry);
      continue;
    }
    const { head, problem } = reading;
    const before = entries.at(-1);
    entries.push({
      id: idBefore(readings[index + 1]) ?? head.id ?? `damaged-${offset + index}`,
      parent: head.parent === undefined ? (before?.id ?? null) : head.parent,
      time: head.time ?? before?.time ?? 0,
      type: 'damaged',
      problem,
    });
  }
  return entries;
}

/** Every entry names the one written just before it: as its parent or, after a rewind, as what it left. */
function idBefore(reading: Reading | undefined): string | undefined {
  if (!reading || !('entry' in reading)) return undefined;
  return reading.entry.type === 'rewind' ? reading.entry.from : (reading.entry.parent ?? undefined);
}

/** For a row that cannot be read, all that looks like a hash: another version may yet read it. */
export function blobsOfRow(row: unknown): string[] {
  const reading = readRow(row);
  return 'entry' in reading ? blobsOf(reading.entry) : (String(row).match(/\b[0-9a-f]{32}\b/g) ?? []);
}
