import { diffArrays } from 'diff';

/** Lines `before.slice(from, to)` give way to `after.slice(newFrom, newTo)`. */
export interface Change {
  from: number;
  to: number;
  newFrom: number;
  newTo: number;
}

/** Marks the lines that have no counterpart. Those found on one side only are set aside first, which keeps a rewrite quick. */
function markChanged(before: string[], after: string[]): [boolean[], boolean[]] {
  const side = (lines: string[], others: string[]): { changed: boolean[]; shared: number[] } => {
    const known = new Set(others);
    return {
      changed: lines.map(() => true),
      shared: lines.flatMap((line, index) => (known.has(line) ? index : [])),
    };
  };
  const [left, right] = [side(before, after), side(after, before)];
  let [a, b] = [0, 0];
  for (const { added, removed, count } of diffArrays(
    left.shared.map((index) => before[index]),
    right.shared.map((index) => after[index]),
  )) {
    for (let line = 0; line < count && !added && !removed; line++) {
      left.changed[left.shared[a + line] ?? -1] = right.changed[right.shared[b + line] ?? -1] = false;
    }
    if (!added) a += count;
    if (!removed) b += count;
  }
  return [left.changed, right.changed];
}

/**
 * A run of changed lines can often sit in several places. As GNU diff and git do, this joins it to its
 * neighbours where it can, lines it up with a change on the other side, and otherwise slides it down.
 */
function slide(lines: string[], changed: boolean[], otherChanged: boolean[]): void {
  // For each gap between unchanged lines, whether the other side has a change there.
  const facing = [false];
  for (const flag of otherChanged) {
    if (flag) facing[facing.length - 1] = true;
    else facing.push(false);
  }
  for (let start = 0, gap = 0; start < lines.length; start++, gap++) {
    if (!changed[start]) continue;
    let end = start;
    while (changed[end]) end++;
    const up = (): void => {
      [changed[--start], changed[--end]] = [true, false];
      gap--;
      while (changed[start - 1]) start--;
    };
    let alignedEnd = -1;
    for (let size = 0; size !== end - start;) {
      size = end - start;
      while (start > 0 && lines[start - 1] === lines[end - 1]) up();
      alignedEnd = facing[gap] ? end : -1;
      while (end < lines.length && lines[start] === lines[end]) {
        [changed[start++], changed[end++]] = [false, true];
        while (changed[end]) end++;
        if (facing[++gap]) alignedEnd = end;
      }
    }
    while (alignedEnd >= 0 && end > alignedEnd) up();
    start = end;
  }
}

export function changesBetween(before: string[], after: string[]): Change[] {
  const [removed, added] = markChanged(before, after);
  slide(before, removed, added);
  slide(after, added, removed);
  const changes: Change[] = [];
  for (let to = 0, newTo = 0; to < before.length || newTo < after.length; to++, newTo++) {
    const [from, newFrom] = [to, newTo];
    while (removed[to]) to++;
    while (added[newTo]) newTo++;
    if (to > from || newTo > newFrom) changes.push({ from, to, newFrom, newTo });
  }
  return changes;
}

/** Lines keep their ends, so one without shows as such. */
export function marked(mark: string, lines: string[]): string {
  return lines
    .map((line) => mark + line + (line.endsWith('\n') ? '' : '\n\\ No newline at end of file\n'))
    .join('');
}

/** The hunks of a unified diff. `heading` names what precedes a line, for the end of the `@@` line. */
export function unifiedHunks(
  before: string[],
  after: string[],
  changes: Change[],
  context: number,
  heading = (_line: number): string => '',
): string {
  const groups: Change[][] = [];
  for (const [index, change] of changes.entries()) {
    if (change.from - (changes[index - 1]?.to ?? -Infinity) > 2 * context) groups.push([]);
    groups.at(-1)?.push(change);
  }
  const range = (start: number, count: number): string =>
    count === 1 ? `${start + 1}` : `${count === 0 ? start : start + 1},${count}`;
  return groups
    .map((group) => {
      const [first, last] = [group[0], group.at(-1)];
      if (!first || !last) return '';
      const [lead, tail] = [Math.min(context, first.from), Math.min(context, before.length - last.to)];
      const body = group.map(({ from, to, newFrom, newTo }, index) => {
        const kept = before.slice(group[index - 1]?.to ?? from - lead, from);
        return (
          marked(' ', kept) + marked('-', before.slice(from, to)) + marked('+', after.slice(newFrom, newTo))
        );
      });
      const [old, now] = [
        range(first.from - lead, last.to - first.from + lead + tail),
        range(first.newFrom - lead, last.newTo - first.newFrom + lead + tail),
      ];
      return `@@ -${old} +${now} @@${heading(first.from - lead)}\n${body.join('')}${marked(' ', before.slice(last.to, last.to + tail))}`;
    })
    .join('');
}

/** What a line is compared as, under -w (all white space) or -b (its amount). */
export function withoutSpace(line: string, ignoring: string | undefined): string {
  return ignoring === 'w'
    ? line.replace(/\s+/g, '')
    : ignoring === 'b'
      ? line.trimEnd().replace(/\s+/g, ' ')
      : line;
}
