import { ModelError, type Model } from '../../model/model';
import type { CallModel } from '../call-model';
import type { ReadBlob } from '../log/blob';
import type { Pieces } from '../pieces';
import { messageTokens } from '../tokens';
import { requestLimit } from './budget';
import { requestsIn, splitAtCompaction } from './full';
import { summarize } from './summarize';
import { tokensOf, turnsOf, type Turn } from './turns';

/** Of the room for conversation: the share for the newest turns, and the most that the very last may take. */
const RECENT_SHARE = 0.3;
const LAST_TURN_SHARE = 0.7;
const SUMMARY_SHARE = 0.25;
const MAX_SUMMARY = 2_000;

/** When the window fills, summarizes the older turns. It cuts between turns, so a call keeps its result. */
export function compactWhenFull(model: Model, callModel: CallModel, readBlob: ReadBlob): Pieces['compact'] {
  return async (history, { tokens, limit, fixed, force, focus }) => {
    if (!force && tokens <= limit) return undefined;

    // After a refusal, all that is known of the window is that it is smaller than that request.
    const contextWindow = Math.min(model.info.contextWindow, force === 'overflow' ? tokens : Infinity);
    const room = requestLimit({ ...model.info, contextWindow }) - fixed;
    const free = room - requestsIn(history, room).reduce((sum, message) => sum + messageTokens(message), 0);

    const { compaction, kept } = splitAtCompaction(history);
    const turns = await turnsOf(kept, readBlob);
    const cut = firstToKeep(turns, free);
    if (cut === 0) return undefined;

    try {
      const size = Math.max(100, Math.min(free * SUMMARY_SHARE, MAX_SUMMARY));
      const earlier = compaction?.summary;
      const summary = await summarize(callModel, {
        earlier,
        focus,
        turns: turns.slice(0, cut),
        size,
        contextWindow,
      });
      const firstKept = turns[cut]?.entry.id ?? null;
      return { type: 'compaction', summary, firstKept, trigger: force ?? 'full', tokensBefore: tokens };
    } catch (error) {
      // Nothing was dropped. While the request still fits, go on, and try again at the next step.
      if (error instanceof ModelError && !force && tokens < contextWindow * 0.9) return undefined;
      throw error;
    }
  };
}

/** The index of the oldest turn that stays word for word. 0 means that there is nothing worth summarizing. */
function firstToKeep(turns: Turn[], room: number): number {
  const firstReply = turns.findIndex(({ entry }) => entry.type === 'assistant');
  let cut = turns.length - 1;
  if (cut < 0) return 0;

  const last = turns.slice(cut);
  if (last[0]?.entry.type === 'assistant' && tokensOf(last) > room * LAST_TURN_SHARE) return turns.length;
  // At least one reply has to go, or the summary would only repeat the request.
  const earliest = firstReply + 1;
  while (cut > earliest && tokensOf(turns.slice(cut - 1)) <= room * RECENT_SHARE) cut--;
  return cut === 1 && firstReply === 1 ? 0 : cut;
}
