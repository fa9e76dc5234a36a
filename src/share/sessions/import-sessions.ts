import { blobsOf, type Entry } from '../../harness/log/entry';
import { randomId } from '../../../common/id';
import { Log } from '../../harness/log/log';
import { historyOf, settingsOf } from '../../harness/log/tree';
import type { SessionRecord, Store } from '../../store/store';
import { permissionsIn, withoutPermissions } from './permissions';
import { RECOVERED_TITLE, type Export, type ExportedSession } from './read-export';

export function permissionsOf({ sessions }: Export): string[] {
  const all = sessions
    .filter(({ head }) => !head.parent)
    .map(({ entries }) => settingsOf(historyOf(entries)));
  return [...new Set(all.flatMap(permissionsIn))];
}

/** The log with one more entry, if it needs one, that takes those permissions back. */
function withSafeSettings(entries: Entry[]): Entry[] {
  const log = new Log(entries);
  const settings = settingsOf(log.history);
  if (permissionsIn(settings).length === 0) return entries;
  log.append({ type: 'config', settings: withoutPermissions(settings) });
  return [...log.entries];
}

export interface Imported {
  /** Without subagents. */
  added: SessionRecord[];
  /** Already here with all of the export's entries, and so left alone. */
  present: SessionRecord[];
}

/** Never changes a session that is here: where the export differs from it, a copy is added, and named as one. */
export async function importSessions(
  store: Store,
  read: Export,
  settings: 'keep' | 'safe',
): Promise<Imported> {
  const imported: Imported = { added: [], present: [] };
  const ids = new Set(read.sessions.map(({ head }) => head.session));
  const roots = read.sessions.filter(({ head }) => !head.parent || !ids.has(head.parent.session));

  const before = await store.listSessions();

  for (const root of roots) {
    const versions = versionsOf(root, before);
    const whole = await Promise.all(versions.map(({ id }) => hasAll(store, id, root, read)));
    const here = versions[whole.indexOf(true)];
    if (here) {
      imported.present.push(here);
      continue;
    }
    const family = new Set([root]);
    for (const { head } of family) {
      for (const other of read.sessions) if (other.head.parent?.session === head.session) family.add(other);
    }
    const newIds = new Map<string, string>();
    for (const { head } of family)
      if (await store.isTaken(head.session)) newIds.set(head.session, randomId());
    const idOf = (id: string): string => newIds.get(id) ?? id;

    for (const member of family) {
      const { session, title, project, parent, created, updated } = member.head;
      const entries = member.entries.map((entry) => withSubagentIds(entry, idOf));
      const isRoot = member === root;
      const record = await store.createSession({
        identity: { id: idOf(session), created, updated },
        title: isRoot ? titleBeside(versions, title) : title,
        project,
        origin: isRoot ? 'import' : 'subagent',
        parent: parent && !isRoot ? { ...parent, session: idOf(parent.session) } : undefined,
        entries: settings === 'safe' && isRoot ? withSafeSettings(entries) : entries,
        blobs: entries.flatMap(blobsOf).flatMap((hash) => {
          const bytes = read.blobs.get(hash);
          return bytes ? [{ hash, bytes }] : [];
        }),
        layer: member.layer,
      });
      if (isRoot) imported.added.push(record);
    }
  }
  return imported;
}

/** The session itself, and each copy that an earlier import made of it. */
function versionsOf({ head }: ExportedSession, sessions: SessionRecord[]): SessionRecord[] {
  // A copy has another id, but the same time of creation. One whose first line was lost has neither.
  const isRecovered = (title: string): boolean => title.startsWith(RECOVERED_TITLE);
  return sessions.filter(
    ({ id, created, project, title, parent }) =>
      id === head.session ||
      (!parent &&
        project === head.project &&
        (created === head.created || (isRecovered(title) && isRecovered(head.title)))),
  );
}

function titleBeside(versions: SessionRecord[], title: string): string {
  if (versions.length === 0) return title;
  const number = versions.length > 1 ? ` ${versions.length}` : '';
  return `${title || 'Untitled session'} (imported copy${number})`;
}

/** Blobs count too, so that a whole export can make good an earlier import of one that was cut short. */
async function hasAll(
  store: Store,
  id: string,
  { entries }: ExportedSession,
  { blobs }: Export,
): Promise<boolean> {
  const whole = (await store.readEntries(id)).filter(({ type }) => type !== 'damaged');
  const ids = new Set(whole.map(({ id }) => id));
  if (!entries.every(({ id, type }) => ids.has(id) || type === 'damaged')) return false;
  const hashes = new Set(entries.flatMap(blobsOf).filter((hash) => blobs.has(hash)));
  return (await store.readBlobs([...hashes])).every(Boolean);
}

function withSubagentIds(entry: Entry, idOf: (id: string) => string): Entry {
  if (entry.type !== 'result' || !entry.details.subagents) return entry;
  return { ...entry, details: { ...entry.details, subagents: entry.details.subagents.map(idOf) } };
}
