import { weightOf } from '../../../common/tokens';

const MARKER_ALLOWANCE = 100;
/** Errors and totals come last, so the tail gets the larger share. */
const HEAD_SHARE = 0.4;

/** Keeps the head and the tail of a text that is over the limit, and says what is missing between them. */
export function clamp(text: string, limit: number): string {
  if (text.length <= limit && weightOf(text) <= limit) return text;

  const room = Math.max(0, limit - MARKER_ALLOWANCE);
  const head = toLineEnd(fit((length) => text.slice(0, length), room * HEAD_SHARE));
  const tail = fromLineStart(
    fit((length) => text.slice(Math.max(0, text.length - length)), room * (1 - HEAD_SHARE)),
  );
  const missing = text.length - head.length - tail.length;
  if (missing <= 0) return text;
  return `${head}\n[… ${missing} characters left out, from line ${head.split('\n').length} …]\n${tail}`;
}

/** The longest cut that weighs no more than `room`, with no half character at its ends. */
function fit(cut: (length: number) => string, room: number): string {
  let length = Math.floor(room);
  while (length > 0 && weightOf(cut(length)) > room) length = Math.floor(length * 0.9);
  return cut(length).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '');
}

function toLineEnd(head: string): string {
  const end = head.lastIndexOf('\n');
  return end > head.length / 2 ? head.slice(0, end) : head;
}

function fromLineStart(tail: string): string {
  const start = tail.indexOf('\n') + 1;
  return start < tail.length / 2 ? tail.slice(start) : tail;
}
