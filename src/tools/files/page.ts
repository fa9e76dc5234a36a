import { weightOf } from '../../../common/tokens';

const FOOTER_ALLOWANCE = 200;
const LONG_LINE = 2_000;
/** Small enough that a piece fits the smallest window, even in a dense script. */
const PIECE = /[^]{1,400}/gu;

/** Lines from `offset` (counted from 1) for as long as they fit in `room`, with a word on how to go on. */
export function pageOf(
  text: string,
  { offset = 1, limit = Infinity }: { offset?: number; limit?: number },
  room: number,
): string {
  if (text === '') return '[The file is empty.]';
  const realLines = text.split(/(?<=\n)/);
  const isLong = (line: string): boolean =>
    line.length > LONG_LINE || (line.length > 400 && weightOf(line) > LONG_LINE);
  // Otherwise the middle of a minified file could never be reached.
  const lines = realLines.flatMap((line) => (isLong(line) ? (line.match(PIECE) ?? []) : [line]));
  if (offset > lines.length)
    throw new Error(`offset ${offset} is past the end: there are ${lines.length} lines.`);

  const first = Math.max(offset, 1);
  const page: string[] = [];
  let free = room - FOOTER_ALLOWANCE;
  for (const line of lines.slice(first - 1, first - 1 + limit)) {
    free -= weightOf(line);
    if (free < 0 && page.length > 0) break;
    page.push(line);
  }
  if (page.length === lines.length) return text;

  const last = first + page.length - 1;
  const counting = lines.length > realLines.length ? ', counting very long lines in pieces' : '';
  const next = last < lines.length ? ` Go on with offset ${last + 1}.` : '';
  return `${page.join('').replace(/\r?\n$/, '')}\n[Lines ${first}-${last} of ${lines.length}${counting}.${next}]`;
}
