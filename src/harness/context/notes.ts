import { CHARS_PER_TOKEN } from '../../../common/tokens';
import type { History } from '../log/entry';
import { notesOf } from '../memory/notes';
import { clamp } from './clamp';

/** The agent's notes as a list of at most `tokens`, for a context that no longer holds the calls that made them. */
export function noteList(history: History, tokens: number): string | undefined {
  const lines = notesOf(history).map(({ text }) => `- ${text}`);
  if (lines.length === 0) return undefined;
  return `Your notes:\n${clamp(lines.join('\n'), Math.max(tokens, 100) * CHARS_PER_TOKEN)}`;
}
