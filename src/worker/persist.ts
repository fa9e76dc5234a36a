import type { HashedBytes } from '../harness/log/blob';
import type { Entry } from '../harness/log/entry';
import type { FileChange } from '../sandbox/sandbox';
import type { Batch, Store } from '../store/store';

export interface Persistence {
  /** A subscriber for the log. */
  onEntry(entry: Entry, blobs: HashedBytes[]): Promise<void>;
  onLayer(changes: FileChange[]): void;
  /** Resolves when all that was handed over is stored. */
  flushed(): Promise<void>;
}

export interface PersistEvents {
  onStored?(entries: Entry[]): void;
  onFailure?(error: unknown): void;
}

/**
 * Stores a session in order, one transaction at a time; what arrives during one shares the next.
 * After a failure nothing more is written, so the stored log never has a hole.
 */
export function persistTo(store: Store, id: string, token: string, events: PersistEvents = {}): Persistence {
  let open: Required<Batch> | undefined;
  let written = Promise.resolve();

  function openBatch(): Required<Batch> {
    if (open) return open;
    const batch = (open = { entries: [], blobs: [], layer: [] });
    written = written.then(async () => {
      open = undefined;
      try {
        await store.append(id, token, batch);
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
    flushed: () => written,
  };
}
