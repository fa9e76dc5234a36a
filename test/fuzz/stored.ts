import assert from 'node:assert';
import { posix } from 'node:path';
import { turnsOf } from '../../src/harness/context/turns';
import { filesOf } from '../../src/harness/log/files';
import { allOf, historyOf } from '../../src/harness/log/tree';
import { bodyOf } from '../../src/harness/log/wire-delta';
import { toOtlp } from '../../src/harness/trace/otlp';
import { spansOf } from '../../src/harness/trace/spans';
import { memoryTables } from '../../src/store/memory';
import type { Store } from '../../src/store/store';
import { tableStore } from '../../src/store/table-store';

export const emptyStore = (): Store => tableStore(memoryTables(), () => {});

/** Works out from each stored session what the page would, since what was let in must also be usable. */
export async function useSessions(store: Store): Promise<void> {
  const readBlob = async (hash: string) => (await store.readBlobs([hash]))[0];
  for (const { id } of await store.listSessions()) {
    const entries = await store.readEntries(id);
    const history = historyOf(entries);
    for (const path of [...filesOf(history).keys(), ...(await store.readLayer(id)).map(({ path }) => path)]) {
      const isInside = posix.resolve('/project', path) === `/project/${path}` && !path.includes('\0');
      assert(isInside, `the path ${JSON.stringify(path)} was stored`);
    }
    for (const { time } of entries) assert(new Date(time).toJSON(), `the time ${time} was stored`);
    toOtlp(spansOf({ id, history, subagents: [] }), { prices: {}, content: true });
    await turnsOf(history, readBlob);
    for (const request of allOf(history, 'request').slice(-1)) await bodyOf(request, entries, readBlob);
  }
}
