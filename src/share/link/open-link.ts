import { shortened } from '../../../common/words';
import { blobsOf, type Entry } from '../../harness/log/entry';
import { Log } from '../../harness/log/log';
import { allOf } from '../../harness/log/tree';
import { closeOpenRun } from '../../harness/recover';
import { Settings } from '../../harness/settings';
import type { Store } from '../../store/store';
import { permissionsIn, withoutPermissions } from '../sessions/permissions';
import { createSession } from '../../projects/new-session';
import { baseText } from './bases';
import { decodeRun } from './run-codec';
import { fileOfShared, Shared, type SharedRun } from './shared';
import { undoMail, unpackToken } from './token';

export type LinkRoute = 'open' | 'embed';

export function linkTo(app: string, token: string, route: LinkRoute = 'open'): string {
  return `${app.replace(/[?#].*$/s, '')}#/${route}/${token}`;
}

/** The token in a pasted link, or in a saved file of one. */
export function tokenIn(text: string): string | undefined {
  const plain = undoMail(text.replace(/^\uFEFF/, ''));
  return /(?:#\/?(?:open|embed)\/|^(?=\d+\.[a-z\d-]+\.[a-z\d]+\.[\w-]{12}))(.*)/s.exec(plain)?.[1];
}

/** Reads a link, and stores nothing. */
export function readLink(token: string): Shared {
  const { data, error } = Shared.safeParse(unpackToken(token, baseText));
  if (data) return data;
  throw new Error(
    `This link holds something that Tabwright cannot open, at "${shortened(error.issues[0]?.path.join('.') ?? '', 80)}". Ask the sender for another.`,
  );
}

/** What its settings would let happen unasked. Those of every step count, since a run can be forked at any. */
export function permissionsOfLink(shared: Shared): string[] {
  const all =
    shared.kind === 'playground'
      ? [shared.settings]
      : allOf(decodeRun(shared).branches[0]?.history ?? [], 'config').map(({ settings }) => settings);
  return [...new Set(all.flatMap((settings) => permissionsIn(closed(settings))))];
}

/** Makes a new session of it, and gives that session's id. Nothing runs, and no other session is touched. */
export async function openLink(
  store: Store,
  shared: Shared,
  permissions: 'agreed' | 'refused',
): Promise<string> {
  const admit = (settings: Settings): Settings =>
    closed(permissions === 'agreed' ? settings : withoutPermissions(settings));
  if (shared.kind === 'run') return openRun(store, shared, admit);

  const { project, title, task, preview, suggestion, settings, files } = shared;
  const { id } = await createSession(store, {
    project,
    title,
    origin: 'link',
    files: files.map(fileOfShared),
    // The sender chose to put them in, and they are not the recipient's secrets.
    admit: 'all',
    settings: admit(settings),
    link: { type: 'link', kind: 'playground', task, preview, suggestion },
  });
  return id;
}

/** WebContainer's network is open, so only the recipient may move a session there. */
function closed(settings: Settings): Settings {
  return { ...settings, runtime: 'embedded' };
}

async function openRun(
  store: Store,
  shared: SharedRun,
  admit: (settings: Settings) => Settings,
): Promise<string> {
  const { branches, blobs } = decodeRun(shared);
  const now = Date.now();
  for (const { session: id, title = shared.title, parent, history } of branches) {
    const log = new Log(
      history.map((entry): Entry =>
        entry.type === 'config' ? { ...entry, settings: admit(entry.settings) } : entry,
      ),
    );
    if (!parent) {
      closeOpenRun(log, { reason: 'stopped', message: 'The shared run ends here.' });
      if (history[0]?.type !== 'config') log.append({ type: 'config', settings: admit(Settings.parse({})) });
      log.append({ type: 'link', kind: 'run', suggestion: shared.suggestion });
    }
    const used = new Set(log.entries.flatMap(blobsOf));
    await store.createSession({
      identity: { id, created: now, updated: now },
      title,
      project: shared.project,
      origin: parent ? 'subagent' : 'link',
      parent,
      entries: [...log.entries],
      blobs: blobs.filter(({ hash }) => used.has(hash)),
    });
  }
  return branches[0]?.session ?? '';
}
