import { clamp } from '../harness/context/clamp';
import type { HashedBytes } from '../harness/log/blob';
import type { Entry } from '../harness/log/entry';
import { Log } from '../harness/log/log';
import type { FileChange } from '../sandbox/sandbox';
import type { Batch, LogEnd, SessionRecord, Store } from '../store/store';

/** A transaction costs far more than an entry. So what nobody waits for waits this long for company. */
const GATHER_MS = 25;

export interface Persistence {
  /** A subscriber for the log. */
  onEntry(entry: Entry, blobs: HashedBytes[]): Promise<void>;
  onLayer(changes: FileChange[]): void;
  /** Writes now, and resolves when all that was handed over is stored. */
  flushed(): Promise<void>;
}

export interface PersistEvents {
  onStored?(entries: Entry[]): void;
  onFailure?(error: unknown): void;
}

/**
 * Stores a session in order, one transaction at a time; what arrives meanwhile shares the next.
 * After a failure nothing more is written, so the stored log never has a hole.
 */
export function persistTo(store: Store, id: string, token: string, events: PersistEvents = {}): Persistence {
  let open: Required<Batch> | undefined;
  let end: LogEnd | undefined;
  let written = Promise.resolve();
  let stopGathering = (): void => {};

  function openBatch(): Required<Batch> {
    if (open) return open;
    const batch = (open = { entries: [], blobs: [], layer: [] });
    const gathered = new Promise<void>((resolve) => (stopGathering = resolve));
    const timer = setTimeout(stopGathering, GATHER_MS);
    written = written.then(async () => {
      await gathered;
      clearTimeout(timer);
      open = undefined;
      try {
        end = await store.append(id, token, batch, end);
      } catch (error) {
        events.onFailure?.(error);
        throw error;
      }
      events.onStored?.(batch.entries);
    });
    written.catch(() => {});
    return batch;
  }

  return {
    onEntry(entry, blobs) {
      const batch = openBatch();
      batch.entries.push(entry);
      batch.blobs = batch.blobs.concat(blobs);
      return written;
    },
    onLayer(changes) {
      const batch = openBatch();
      batch.layer = batch.layer.concat(changes);
    },
    flushed() {
      stopGathering();
      return written;
    },
  };
}

/** A subagent's log is a session of its own, which names the call that started it. */
export async function openSubagentLog(
  { task, callId, parent }: { task: string; callId: string; parent?: string },
  root: { store: Store; record: SessionRecord; log: Log; onFailure(error: unknown): void },
): Promise<{ id: string; log: Log }> {
  const { store, record, onFailure } = root;
  const { id } = await store.createSession({
    title: clamp(task, 200).split('\n')[0] ?? '',
    project: record.project,
    origin: 'subagent',
    parent: { session: parent ?? record.id, callId },
    entries: [],
    blobs: [],
  });
  const persistence = persistTo(store, id, await store.claim(id), { onFailure });
  const log = new Log([], root.log.readBlob);
  // Its changes to files are checkpointed in the root log, so it is stored only once that is.
  log.subscribe(async (entry, blobs) => {
    await root.log.stored();
    await Promise.all([persistence.onEntry(entry, blobs), persistence.flushed()]);
  });
  return { id, log };
}
