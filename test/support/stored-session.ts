import { filesOf, loadFiles, recordOf } from '../../src/harness/log/files';
import { Log } from '../../src/harness/log/log';
import { createSession } from '../../src/projects/new-session';
import { memoryTables } from '../../src/store/memory';
import { tableStore } from '../../src/store/table-store';

export const newStore = () => tableStore(memoryTables());

/** A session in a store, with a log that writes to it and no harness. */
export async function storedSession(files, { store = newStore(), settings = {} } = {}) {
  const { id } = await createSession(store, { project: 'shop', origin: 'folder', files, settings });
  const token = await store.claim(id);
  const log = new Log(await store.readEntries(id), async (hash) => (await store.readBlobs([hash]))[0]);
  log.subscribe((entry, blobs) => store.append(id, token, { entries: [entry], blobs }));
  return {
    store,
    id,
    log,
    say(...texts) {
      for (const text of texts) log.append({ type: 'user', text });
      return log.stored();
    },
    edit(edits, by = 'agent') {
      const recorded = edits.map(({ path, node }) => ({
        path,
        ...(node ? recordOf(node) : { record: null }),
      }));
      const changes = recorded.map(({ path, record }) => ({ path, record }));
      log.append(
        { type: 'checkpoint', by, changes },
        recorded.flatMap(({ blob }) => blob ?? []),
      );
      return log.stored();
    },
    files: async () => (await loadFiles(filesOf(log.history), store.readBlobs)).changes,
  };
}
