import type { PastSession } from '../harness/memory/recall';
import type { SessionRecord, Store } from './store';

/**
 * The sessions that one shares its memory with: the others of its project, without their subagents.
 * A link names its own project, so its session shares none: it could read that memory, or plant notes in it.
 */
export async function pastSessions(
  store: Store,
  current: Pick<SessionRecord, 'id' | 'project' | 'origin'>,
): Promise<PastSession[]> {
  if (current.origin === 'link') return [];
  const sessions = (await store.listSessions()).filter(
    ({ id, project, parent, origin }) =>
      project === current.project && id !== current.id && !parent && origin !== 'link',
  );
  return Promise.all(
    sessions.map(async ({ id, title }) => ({ id, title, entries: await store.readEntries(id) })),
  );
}
