import { withoutBom } from '../../../common/encodings';
import { nearestMatch } from './nearest-match';

const LISTED_MATCHES = 8;

/**
 * Replaces the one place where `oldText` stands. LF and CRLF match each other, and each line keeps the
 * ending it had. With no match or several it throws, saying what is there.
 */
export function replaceOnce(path: string, text: string, oldText: string, newText: string): string {
  const [plain, before, after] = [toLf(text), toLf(withoutBom(oldText)), toLf(withoutBom(newText))];
  const start = onlyMatch(path, plain, before);

  // Only what really differs is rewritten, so context that the model repeated stays byte for byte.
  const same = commonEnds(before, after);
  const from = positionIn(text, start + same.head);
  const to = positionIn(text, start + before.length - same.tail);
  const endings = text.slice(from, to).match(/\r?\n/g) ?? [];
  const nearby = /\r?\n/.exec(text.slice(from))?.[0] ?? /\r?\n/.exec(text)?.[0] ?? '\n';
  let line = 0;
  const inserted = after
    .slice(same.head, after.length - same.tail)
    .replace(/\n/g, () => endings[line++] ?? endings.at(-1) ?? nearby);
  return text.slice(0, from) + inserted + text.slice(to);
}

function onlyMatch(path: string, text: string, wanted: string): number {
  if (wanted === '' && text !== '') {
    throw new Error(
      'old_text is empty, so nothing was changed. Give the text to replace, or a line to add next to.',
    );
  }
  const starts: number[] = [];
  for (let at = text.indexOf(wanted); at >= 0; at = wanted ? text.indexOf(wanted, at + 1) : -1)
    starts.push(at);

  const [first] = starts;
  if (first === undefined) {
    throw new Error(
      `old_text matches 0 places in ${path}, so nothing was changed.\n${nearestMatch(text, wanted)}`,
    );
  }
  if (starts.length === 1) return first;
  const lines = starts.slice(0, LISTED_MATCHES).map((at) => text.slice(0, at).split('\n').length);
  const list = lines.join(', ') + (starts.length > LISTED_MATCHES ? ', …' : '');
  throw new Error(
    `old_text matches ${starts.length} places in ${path} (lines ${list}), so nothing was changed.\n` +
      'Add a neighbouring line to pick one.',
  );
}

function commonEnds(a: string, b: string): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < shorter - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return { head, tail };
}

/** Where a position in the LF form of a text lies in the text itself. */
function positionIn(text: string, lfPosition: number): number {
  let position = lfPosition;
  for (const { index } of text.matchAll(/\r\n/g)) {
    if (index >= position) break;
    position++;
  }
  return position;
}

function toLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
