import { wellFormed } from '../../../common/encodings';
import { CHARS_PER_TOKEN } from '../../../common/tokens';
import type { Message } from '../../model/model';
import type { ReadBlob } from '../log/blob';
import type { Entry, EntryOf, History } from '../log/entry';
import { isStep, lastOf, taskOf } from '../log/tree';
import type { Pieces } from '../pieces';
import { SUMMARY_HEADING } from '../tokens';
import { clamp } from './clamp';
import { noteList } from './notes';
import { cachedMessage, turnsOf } from './turns';

/** A long system prompt may leave no room at all, and the request must still be there. */
const MIN_ROOM = 1_000;
const NOTES_SHARE = 0.1;

/** The whole conversation, or all of it since the last compaction. Between compactions it only grows. */
export function fullContext(readBlob: ReadBlob): Pieces['context'] {
  const messagesOf = async (entries: History): Promise<Message[]> =>
    (await turnsOf(entries, readBlob)).flatMap((turn) => turn.messages);
  /** What came before the newest call can no longer change, so a step converts only what follows it. */
  let settled: { first?: Entry; length: number; next?: Entry; messages: Message[] } = {
    length: 0,
    messages: [],
  };

  return async (history, { limit, fixed }) => {
    const { compaction, dropped, kept } = splitAtCompaction(history);
    const holds = kept[0] === settled.first && kept[settled.length] === settled.next;
    const known = holds ? settled : { length: 0, messages: [] };
    const length = Math.max(
      known.length,
      kept.findLastIndex((entry) => isStep(entry) && entry.calls.length > 0),
    );
    const messages = known.messages.concat(await messagesOf(kept.slice(known.length, length)));
    settled = { first: kept[0], length, next: kept[length], messages };

    const recent = messages.concat(await messagesOf(kept.slice(length)));
    if (!compaction) return recent;

    const summary = cachedMessage(compaction, () => {
      const notes = noteList(dropped, (limit - fixed) * NOTES_SHARE);
      return { role: 'user', text: [SUMMARY_HEADING, compaction.summary, notes].filter(Boolean).join('\n') };
    });
    return [...requestsIn(dropped, limit - fixed), summary, ...recent];
  };
}

export function splitAtCompaction(history: History): {
  compaction?: EntryOf<'compaction'>;
  dropped: History;
  kept: History;
} {
  const compaction = lastOf(history, 'compaction');
  if (!compaction) return { dropped: [], kept: history };
  const firstKept = history.findLastIndex(({ id }) => id === compaction.firstKept);
  const cut = firstKept >= 0 ? firstKept : history.lastIndexOf(compaction);
  return { compaction, dropped: history.slice(0, cut), kept: history.slice(cut) };
}

/**
 * The user's own words are never left to a summary: their first message and their latest request stay as
 * typed. Only one that would fill half the room by itself is clamped.
 */
export function requestsIn(history: History, room: number): Message[] {
  const first = history.find((entry) => entry.type === 'user');
  const requests = [...new Set([first, taskOf(history)])].filter((entry) => entry !== undefined);
  const limit = Math.floor((Math.max(room, MIN_ROOM) / 2 / requests.length) * CHARS_PER_TOKEN);
  return requests.map(({ text }) => ({ role: 'user', text: wellFormed(clamp(text, limit)) || '[An image]' }));
}
