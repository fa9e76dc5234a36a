import { withoutBom } from '../../../common/encodings';
import { startsOf, type Match } from './match';

const LISTED_MATCHES = 8;

export interface Edit {
  oldText: string;
  newText: string;
  all?: boolean;
}

/**
 * Replaces the one place where `oldText` stands, or all of them. LF and CRLF match each other, and each line
 * keeps the ending it had. With no match, or several for one, it throws, saying what is there.
 */
export async function replace(
  path: string,
  text: string,
  edit: Edit,
): Promise<{ text: string; matches: Match[] }> {
  const [plain, before, after] = [toLf(text), toLf(withoutBom(edit.oldText)), toLf(withoutBom(edit.newText))];
  if (before === '' && plain !== '') {
    throw new Error(
      'old_text is empty, so nothing was changed. Give the text to replace, or a line to add next to.',
    );
  }
  let found: Match[] = startsOf(before, plain).map((start) => ({ start, before, after }));
  if (found.length === 0) found = (await import('./loose-match')).looseMatches(plain, before, after);
  if (found.length === 0) {
    const { nearestMatch } = await import('./nearest-match');
    throw new Error(
      `old_text matches 0 places in ${path}, so nothing was changed.\n${nearestMatch(plain, before)}`,
    );
  }
  if (found.length > 1 && !edit.all) throw tooMany(path, plain, found);

  const matches: Match[] = [];
  for (const match of found) {
    const last = matches.at(-1);
    if (!last || match.start >= last.start + last.before.length) matches.push(match);
  }
  return { text: rewrite(text, matches), matches };
}

function tooMany(path: string, text: string, matches: Match[]): Error {
  const lines = matches.slice(0, LISTED_MATCHES).map(({ start }) => text.slice(0, start).split('\n').length);
  const list = lines.join(', ') + (matches.length > LISTED_MATCHES ? ', …' : '');
  return new Error(
    `old_text matches ${matches.length} places in ${path} (lines ${list}), so nothing was changed.\n` +
      'Add a neighbouring line to pick one, or set replace_all.',
  );
}

function rewrite(text: string, matches: Match[]): string {
  const positionOf = positionFinder(text);
  const usual = /\r?\n/.exec(text)?.[0] ?? '\n';
  let [result, done] = ['', 0];
  for (const { start, before, after } of matches) {
    // Only what really differs is rewritten, so context that the model repeated stays byte for byte.
    const same = commonEnds(before, after);
    const from = positionOf(start + same.head);
    const to = positionOf(start + before.length - same.tail);
    const endings = text.slice(from, to).match(/\r?\n/g) ?? [];
    const nearby = (): string => /\r?\n/.exec(text.slice(from))?.[0] ?? usual;
    let line = 0;
    const inserted = after
      .slice(same.head, after.length - same.tail)
      .replace(/\n/g, () => endings[line++] ?? endings.at(-1) ?? nearby());
    result += text.slice(done, from) + inserted;
    done = to;
  }
  return result + text.slice(done);
}

function commonEnds(a: string, b: string): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < shorter - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return { head, tail };
}

/** Tells where positions in the LF form of a text lie in the text itself. Ask for them in order. */
function positionFinder(text: string): (lfPosition: number) => number {
  let [passed, next] = [0, text.indexOf('\r\n')];
  return (lfPosition) => {
    for (; next >= 0 && next < lfPosition + passed; passed++) next = text.indexOf('\r\n', next + 2);
    return lfPosition + passed;
  };
}

function toLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
