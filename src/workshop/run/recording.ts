import type { Entry } from '../../harness/log/entry';
import { Log } from '../../harness/log/log';
import type { PastSession } from '../../harness/memory/recall';
import type { Row } from './shapes';

export interface RecordedSession {
  id: string;
  label: string;
  subagent: boolean;
  entries: Entry[];
  /** How many of its entries it was reloaded with. */
  inherited: number;
}

/** All that a scene left behind, as plain data that the ribbon and the inspector can show. */
export interface Recording {
  sessions: RecordedSession[];
  blobs: Map<string, Uint8Array>;
  /** The store that outlasts a reload. */
  saved: Row[];
}

export const emptyRecording = (): Recording => ({ sessions: [], blobs: new Map(), saved: [] });

export function pastSessions({ sessions }: Recording, current: string): PastSession[] {
  return sessions
    .filter(({ id, subagent }) => id !== current && !subagent)
    .map(({ id, label, entries }) => ({ id, title: label, entries }));
}

/** A log whose entries and blobs go into the recording, until `stop`. */
export function recordedLog(
  recording: Recording,
  start: { label: string; subagent?: boolean; entries?: Entry[] },
  onChange: () => void,
): { id: string; log: Log; stop(): void } {
  const { label, subagent = false, entries = [] } = start;
  const id = String(recording.sessions.length + 1);
  const session = { id, label, subagent, entries: [...entries], inherited: entries.length };
  recording.sessions.push(session);
  const log = new Log(entries, async (hash) => recording.blobs.get(hash));
  const stop = log.subscribe((entry, blobs) => {
    session.entries.push(entry);
    for (const { hash, bytes } of blobs) recording.blobs.set(hash, bytes);
    onChange();
  });
  return { id, log, stop };
}
