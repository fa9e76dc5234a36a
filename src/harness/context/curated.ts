import { CHARS_PER_TOKEN } from '../../../common/tokens';
import type { Message } from '../../model/model';
import type { ReadBlob } from '../log/blob';
import { taskOf } from '../log/tree';
import { rank } from '../memory/rank';
import type { Pieces } from '../pieces';
import { messageTokens, SUMMARY_HEADING } from '../tokens';
import { countedPerEstimated } from './calibrate';
import { clamp } from './clamp';
import { noteList } from './notes';
import { tokensOf, transcriptOf, turnsOf, type Turn } from './turns';

const RECENT_TURNS = 8;
const RELEVANT_TURNS = 3;
const NOTES_SHARE = 0.2;
const MAX_TURN_SHARE = 0.7;
/** Sizes are estimates until the server has counted. */
const MARGIN = 0.92;

/**
 * For small windows: the task, the agent's notes, the newest turns and the few older ones that bear on
 * them. It gives up the server's prefix cache, since each request is put together anew.
 */
export function curatedContext(readBlob: ReadBlob, budget: number): Pieces['context'] {
  return async (history, { limit, fixed }) => {
    const room = (Math.min(limit, budget) * MARGIN) / Math.max(1, countedPerEstimated(history)) - fixed;
    const turns = (await turnsOf(history, readBlob)).map((turn) => retoldIfOver(turn, room * MAX_TURN_SHARE));
    const listed = noteList(history, room * NOTES_SHARE);
    const notes: Message | undefined = listed
      ? { role: 'user', text: `${SUMMARY_HEADING}\n${listed}` }
      : undefined;
    const request = taskOf(history);
    const task = turns.filter(({ entry }) => entry === request);
    const older = turns.slice(0, -RECENT_TURNS);
    const query = [...task, ...turns.slice(-1)].map(transcriptOf).join('\n');
    const relevant = rank(query, older.map(transcriptOf))
      .flatMap(({ index }) => older[index] ?? [])
      .filter((turn) => !task.includes(turn))
      .slice(0, RELEVANT_TURNS);

    // The task and the last turn always go in. The rest go in by priority, as long as they fit.
    const chosen = new Set<Turn>([...task, ...turns.slice(-1)]);
    let free = room - tokensOf([...chosen]) - (notes ? messageTokens(notes) : 0);
    for (const turn of [...turns.slice(-RECENT_TURNS).reverse(), ...relevant]) {
      if (chosen.has(turn) || tokensOf([turn]) > free) continue;
      chosen.add(turn);
      free -= tokensOf([turn]);
    }

    const messages = turns.filter((turn) => chosen.has(turn)).flatMap((turn) => turn.messages);
    if (notes) return [notes, ...messages];
    // Chat templates expect the user to speak first.
    return messages[0]?.role === 'user' ? messages : [{ role: 'user', text: SUMMARY_HEADING }, ...messages];
  };
}

/** A turn too large for the window, such as the writing of a long file, would be refused for ever. */
function retoldIfOver(turn: Turn, tokens: number): Turn {
  if (turn.entry.type !== 'assistant' || tokensOf([turn]) <= tokens) return turn;
  const text = clamp(transcriptOf(turn), Math.max(tokens / 2, 100) * CHARS_PER_TOKEN);
  return { ...turn, messages: [{ role: 'user', text: `[Harness] Your step, shortened:\n${text}` }] };
}
