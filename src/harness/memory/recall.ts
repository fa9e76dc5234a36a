import type { Entry } from '../log/entry';
import { historyOf } from '../log/tree';
import { forgottenIn } from './notes';
import { rank } from './rank';

export interface PastSession {
  id: string;
  title: string;
  entries: readonly Entry[];
}

export interface Memory {
  session: PastSession;
  kind: 'note' | 'request' | 'answer' | 'summary';
  time: number;
  text: string;
}

/** A note was written down in order to be found. */
const NOTE_BOOST = 1.5;
const PASSAGE_LENGTH = 500;

/** What these sessions hold about the query, best first. */
export function recall(query: string, sessions: PastSession[]): Memory[] {
  const forgotten = forgottenIn(sessions.flatMap(({ entries }) => entries));
  const memories = sessions
    .flatMap((session) => memoriesOf(session, forgotten))
    .sort((a, b) => a.time - b.time);
  // A fork repeats its origin.
  const distinct = [
    ...new Map(memories.map((memory) => [`${memory.kind} ${memory.time} ${memory.text}`, memory])).values(),
  ];
  return rank(
    query,
    distinct.map(({ text }) => text),
  )
    .flatMap(({ index, score }) => {
      const memory = distinct[index];
      return memory ? [{ memory, score: memory.kind === 'note' ? score * NOTE_BOOST : score }] : [];
    })
    .sort((a, b) => b.score - a.score)
    .map(({ memory }) => memory);
}

function memoriesOf(session: PastSession, forgotten: Set<string>): Memory[] {
  return historyOf(session.entries).flatMap((entry) => {
    const said = forgotten.has(entry.id) ? undefined : saidIn(entry);
    return said
      ? passagesOf(said.text).map((text) => ({ session, kind: said.kind, time: entry.time, text }))
      : [];
  });
}

/** Tool results are left out: they are long, soon stale, and may show files that a rule now guards. */
function saidIn(entry: Entry): Pick<Memory, 'kind' | 'text'> | undefined {
  switch (entry.type) {
    case 'note':
      return { kind: 'note', text: entry.text };
    case 'user':
      return { kind: 'request', text: entry.text };
    case 'assistant':
      return entry.purpose === 'step' && entry.calls.length === 0
        ? { kind: 'answer', text: entry.text }
        : undefined;
    case 'compaction':
      return { kind: 'summary', text: entry.summary };
    default:
      return undefined;
  }
}

/** Cut between words where there are any, so that a hit shows the part that matched. */
function passagesOf(text: string): string[] {
  const passage = new RegExp(`.{1,${PASSAGE_LENGTH}}(?= |$)|.{${PASSAGE_LENGTH}}`, 'gu');
  return (text.replace(/\s+/g, ' ').match(passage) ?? []).map((each) => each.trim());
}
