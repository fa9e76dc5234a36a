import { blobsOf } from '../../harness/log/entry';
import { storeError } from '../../store/errors';
import { familyOf } from '../../store/family';
import type { Store } from '../../store/store';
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
    lines.push(`${JSON.stringify(line)}\n`);
    return yieldToEventLoop();
  };
  await write({ format: FORMAT, version: VERSION });

  const hashes = new Set<string>();
  for (const { id: session, title, project, origin, parent, created, updated } of records) {
    await write({ session, title, project, origin, parent, created, updated } satisfies SessionLine);
    for (const entry of await store.readEntries(session)) {
      await write(entry);
      for (const hash of blobsOf(entry)) hashes.add(hash);
    }
    for (const { path: layer, node } of await store.readLayer(session)) {
      if (node?.kind !== 'file') await write({ layer, ...node });
      else await write({ layer, kind: 'file', executable: node.executable, ...encodeContents(node.bytes) });
    }
  }

  for (const waiting = [...hashes]; waiting.length > 0;) {
    const some = waiting.splice(0, BLOBS_AT_ONCE);
    for (const [index, bytes] of (await store.readBlobs(some)).entries()) {
      if (bytes) await write({ blob: some[index], ...encodeContents(bytes) });
    }
  }
  return new Blob(lines, { type: 'application/jsonl' });
}
