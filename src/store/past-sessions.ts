import type { PastSession } from '../harness/memory/recall';
import type { SessionRecord, Store } from './store';

/** The sessions that one shares its memory with: the others of its project, without their subagents. */
export async function pastSessions(
  store: Store,
  current: Pick<SessionRecord, 'id' | 'project'>,
): Promise<PastSession[]> {
  const sessions = (await store.listSessions()).filter(
    ({ id, project, parent }) => project === current.project && id !== current.id && !parent,
  );
  return Promise.all(
    sessions.map(async ({ id, title }) => ({ id, title, entries: await store.readEntries(id) })),
  );
}
