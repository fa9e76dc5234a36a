import type { Entry } from '../../../harness/log/entry';
import { historyOf, settingsOf } from '../../../harness/log/tree';
import { INTENTS } from '../../../worker/protocol';
import { IDLE, type Intents, type Session, type SessionState } from '../../../worker/session';
import type { RecordedSession } from '../../../workshop/run/recording';

export function stateOf({ id, label, entries: all }: RecordedSession, running: boolean): SessionState {
  const entries = all.map(withoutLinks);
  const history = historyOf(entries);
  const time = entries[0]?.time ?? 0;
  const sizes = { created: time, updated: time, entryCount: entries.length, bytes: 0 };
  return {
    ...IDLE,
    record: { id: `lesson-${id}`, title: label, project: '', origin: 'demo', withheld: [], ...sizes },
    running,
    entries,
    history,
    complete: true,
    settings: settingsOf(history),
    role: 'follower',
  };
}

/** A lesson's run as a session that can only be read, for the product's own ribbon, conversation and panes. */
export function recordedSession(state: SessionState, blobs: () => Map<string, Uint8Array>): Session {
  const refuse = (): Promise<never> => Promise.reject(new Error("A lesson's run can only be read."));
  return {
    ...(Object.fromEntries(INTENTS.map((name) => [name, refuse])) as unknown as Intents),
    state,
    subscribe: (listener) => (listener(state), () => {}),
    readBlob: async (hash) => blobs().get(hash),
    rename: refuse,
    openTerminal: refuse,
    requestPort: refuse,
    watchAgentPage: () => () => {},
    connectPort: refuse,
    restart: refuse,
    close: async () => {},
  };
}

/** A subagent's log is no stored session, so a link to it would lead nowhere. */
function withoutLinks(entry: Entry): Entry {
  if (entry.type !== 'result' || !entry.details.subagents) return entry;
  return { ...entry, details: { ...entry.details, subagents: undefined } };
}
