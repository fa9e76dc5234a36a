import { loadStore } from './load-store';

/** Hands the user a file. */
export function saveFile(name: string, contents: Blob): void {
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(contents),
    download: name,
  });
  link.click();
  // There is no event for the start of a download.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A title as the stem of a file's name. */
export function fileStem(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words.join('-')].slice(0, 48).join('').replace(/-$/, '') || 'tabwright';
}

/** One session, or with none given all of them. */
export async function saveSessions(session?: { id: string; title: string; project: string }): Promise<void> {
  const [store, { exportSessions }] = await Promise.all([
    loadStore(),
    import('../../share/sessions/export-sessions'),
  ]);
  const stem = session
    ? fileStem(session.title || session.project)
    : `sessions-${new Date().toISOString().slice(0, 10)}`;
  saveFile(`${stem}.tabwright.jsonl`, await exportSessions(store, session?.id));
}
