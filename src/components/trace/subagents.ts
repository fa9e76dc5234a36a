import { coalesced } from '../../../common/queue';
import type { History } from '../../harness/log/entry';
import { allOf, historyOf } from '../../harness/log/tree';
import type { TracedSession } from '../../harness/trace/spans';
import { openStore } from '../../store/open';
import type { SessionRecord } from '../../store/store';
import { watchSessions } from '../../store/watch';

type Subagents = TracedSession['subagents'];

/** Calls back with the logs of a session's subagents, now and whenever one of them grows. */
export function watchSubagents(
  id: string,
  history: History,
  listener: (subagents: Subagents) => void,
): () => void {
  const logs = new Map<string, { count: number; history: History }>();
  let isClosed = false;

  async function logOf({ id, entryCount: count }: SessionRecord): Promise<History> {
    const known = logs.get(id);
    if (known?.count === count) return known.history;
    const history = historyOf(await (await openStore()).readEntries(id));
    logs.set(id, { count, history });
    return history;
  }

  /** A fork's subagents still name its origin as their parent, so its results are asked too. */
  function startedBy(
    parent: string,
    history: History,
    records: SessionRecord[],
    above: string[],
  ): Promise<Subagents> {
    const named = new Set(allOf(history, 'result').flatMap(({ details }) => details.subagents ?? []));
    const children = records.filter(
      (each) => !above.includes(each.id) && (each.parent?.session === parent || named.has(each.id)),
    );
    return Promise.all(
      children
        .sort((a, b) => a.created - b.created)
        .map(async (child) => {
          const history = await logOf(child);
          const subagents = await startedBy(child.id, history, records, [...above, child.id]);
          return { id: child.id, callId: child.parent?.callId ?? '', history, subagents };
        }),
    );
  }

  const read = async (): Promise<Subagents> =>
    startedBy(id, history, await (await openStore()).listSessions(), [id]);

  const refresh = coalesced(async () => {
    const subagents = await read().catch(() => []);
    if (!isClosed) listener(subagents);
  });

  void refresh();
  const unwatch = watchSessions((changed) => changed !== id && refresh());
  return () => {
    isClosed = true;
    unwatch();
  };
}
