import { blobsOf, type Entry } from '../../harness/log/entry';
import { storeError } from '../../store/errors';
import { familyOf } from '../../store/family';
import type { SessionRecord, Store } from '../../store/store';
import { yieldToEventLoop } from '../../../common/pace';
import { encodeContents, FORMAT, VERSION, type SessionLine } from './session-file';

const BLOBS_AT_ONCE = 200;

/** One session with its subagents, or with no id all but lab runs. Withheld files and keys are never in it. */
export async function exportSessions(store: Store, id?: string): Promise<Blob> {
  const all = (await store.listSessions()).reverse();
  const labRuns = new Set(all.flatMap((record) => (record.origin === 'lab' ? familyOf(record.id, all) : [])));
  const records = id === undefined ? all.filter((record) => !labRuns.has(record)) : familyOf(id, all);
  if (id !== undefined && records.length === 0) throw storeError('NoSessionError');

  const lines: string[] = [];
  const write = (line: object): Promise<void> => {
    lines.push(lineOf(line));
    return yieldToEventLoop();
  };
  await write({ format: FORMAT, version: VERSION });

  const hashes = new Set<string>();
  for (const record of records) {
    const session = record.id;
    await write(sessionLine(record));
    for (const entry of await store.readEntries(session)) {
      await write(entry);
      for (const hash of blobsOf(entry)) hashes.add(hash);
    }
    for (const { path: layer, node } of await store.readLayer(session)) {
      if (node?.kind !== 'file') await write({ layer, ...node });
      else await write({ layer, kind: 'file', executable: node.executable, ...encodeContents(node.bytes) });
    }
  }

  for await (const line of blobLines(store, [...hashes])) await write(line);
  return new Blob(lines, { type: 'application/jsonl' });
}

/**
 * For a session that may never end tidily: gives the lines that the next entries add to its export. Joined, they
 * can be imported at any point. They leave out subagents, `node_modules` and `.git`.
 */
export function exportAsItGrows(store: Store, record: SessionRecord): (entries: Entry[]) => Promise<Blob> {
  const head: object[] = [{ format: FORMAT, version: VERSION }, sessionLine(record)];
  const written = new Set<string>();
  return async (entries) => {
    const lines = head.splice(0).map(lineOf);
    const hashes = entries.flatMap(blobsOf).filter((hash) => !written.has(hash) && written.add(hash));
    for await (const line of blobLines(store, hashes)) lines.push(lineOf(line));
    return new Blob([...lines, ...entries.map(lineOf)]);
  };
}

const lineOf = (line: object): string => `${JSON.stringify(line)}\n`;

function sessionLine({ id, title, project, origin, parent, created, updated }: SessionRecord): SessionLine {
  return { session: id, title, project, origin, parent, created, updated };
}

async function* blobLines(store: Store, hashes: string[]): AsyncGenerator<object> {
  for (let start = 0; start < hashes.length; start += BLOBS_AT_ONCE) {
    const some = hashes.slice(start, start + BLOBS_AT_ONCE);
    for (const [index, bytes] of (await store.readBlobs(some)).entries()) {
      if (bytes) yield { blob: some[index], ...encodeContents(bytes) };
    }
  }
}
