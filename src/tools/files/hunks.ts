// By its own file, or a first visit would also download the parts that other pages use.
import { structuredPatch } from 'diff/lib/patch/create.js';

/** Past this many changed lines, finding the shortest diff takes longer than it is worth. */
const MAX_EDITS = 2000;

/** The body of a unified diff, with every line ending kept as it is. Empty if the texts are equal. */
export function hunksOf(before: string, after: string): string {
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_EDITS });
  if (!patch) return replacement(before, after);
  return patch.hunks
    .map(({ oldStart, oldLines, newStart, newLines, lines }) => {
      return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`;
    })
    .join('');
}

/** An empty range is placed by the line before it. */
function range(start: number, count: number): string {
  return `${count === 0 ? start - 1 : start},${count}`;
}

function replacement(before: string, after: string): string {
  const marked = (text: string, sign: string): string[] =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map(
      (line) => sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`),
    );
  const [removed, added] = [marked(before, '-'), marked(after, '+')];
  return `@@ -${range(1, removed.length)} +${range(1, added.length)} @@\n${removed.join('')}${added.join('')}`;
}
