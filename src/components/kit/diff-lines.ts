export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'note';
  text: string;
  /** In the old file for a removed line, else in the new one. */
  number?: number;
  /** The part of `text` that differs from the line it replaces, or is replaced by. */
  changed?: [start: number, end: number];
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const FILE_HEADER = /^(?:--- |\+\+\+ |Index: |={10,}$|diff --git |index )/;

/** Lenient on purpose: whatever it does not understand is shown as a note, never dropped. */
export function diffLines(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let [before, after, left] = [0, 0, 0];
  for (const line of diff.replace(/\n$/, '').split('\n')) {
    const hunk = HUNK.exec(line);
    const text = line.slice(1).replace(/\r$/, '');
    if (hunk) {
      [before, after] = [Number(hunk[1]), Number(hunk[3])];
      left = Number(hunk[2] ?? 1) + Number(hunk[4] ?? 1);
      if (lines.length > 0) lines.push({ kind: 'note', text: line });
    } else if (left <= 0 && (line === '' || FILE_HEADER.test(line))) {
      continue;
    } else if (line.startsWith('+')) {
      lines.push({ kind: 'added', text, number: after++ });
      left--;
    } else if (line.startsWith('-')) {
      lines.push({ kind: 'removed', text, number: before++ });
      left--;
    } else if (left > 0 && (line === '' || line.startsWith(' '))) {
      lines.push({ kind: 'same', text, number: after++ });
      before++;
      left -= 2;
    } else {
      lines.push({ kind: 'note', text: line });
    }
  }
  markChanges(lines);
  return lines;
}

/** Where some lines are replaced by as many, marks what lies between each pair's common start and end. */
function markChanges(lines: DiffLine[]): void {
  const kinds = lines.map((line) => line.kind[0]).join('');
  for (const { index, 1: removed = '', 2: added = '' } of kinds.matchAll(/(r+)(a*)/g)) {
    if (removed.length !== added.length) continue;
    for (let at = index; at < index + removed.length; at++) {
      const [old, fresh] = [lines[at], lines[at + removed.length]];
      if (old && fresh) markPair(old, fresh);
    }
  }
}

function markPair(old: DiffLine, fresh: DiffLine): void {
  const [a, b] = [[...old.text], [...fresh.text]];
  const shortest = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shortest && a[head] === b[head]) head++;
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  if (head + tail < shortest / 3) return;
  const start = a.slice(0, head).join('').length;
  const end = a.slice(a.length - tail).join('').length;
  old.changed = [start, old.text.length - end];
  fresh.changed = [start, fresh.text.length - end];
}

export function diffStats(diff: string): { added: number; removed: number } {
  const lines = diffLines(diff);
  const count = (kind: DiffLine['kind']): number => lines.filter((line) => line.kind === kind).length;
  return { added: count('added'), removed: count('removed') };
}
