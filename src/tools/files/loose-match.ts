// The three ways in which a model miscopies text that it cannot tell apart. Nothing fuzzier is safe: other
// differences may mean that it is thinking of another place, or of an older version.
import { diffWordsWithSpace } from 'diff/lib/diff/word.js';
import { startsOf, type Match } from './match';

const TYPOGRAPHIC: [RegExp, string][] = [
  [/[‘’‚‛]/g, "'"],
  [/[“”„‟]/g, '"'],
  [/[\u2010-\u2015\u2212]/g, '-'],
];
const TRAILING = /(?<![ \t])[ \t]+(?=\n)/g;
const TAB_WIDTHS = [4, 2, 8, 3];
/** Past this many changed words, all of the place is taken from the new text. */
const MAX_EDITS = 1000;

const straighten = (text: string): string =>
  TYPOGRAPHIC.reduce((rest, [marks, plain]) => rest.replace(marks, plain), text);

/** A text without the differences that do not count, and the way back to its own positions. */
interface Folded {
  text: string;
  /** Trailing space goes with the line break after it. */
  unfold(position: number): number;
  fold(position: number): number;
}

function folded(original: string): Folded {
  const gaps = [...original.matchAll(TRAILING)].map(({ index, 0: { length } }) => ({ index, length }));
  return {
    text: straighten(original.replace(TRAILING, '')),
    unfold: (position) => gaps.reduce((at, { index, length }) => (index < at ? at + length : at), position),
    fold: (position) =>
      gaps.reduce((at, { index, length }) => at - Math.min(Math.max(position - index, 0), length), position),
  };
}

type Reindent = (text: string) => string;

const INDENTATIONS: Reindent[] = TAB_WIDTHS.flatMap((width): Reindent[] => [
  (text) => text.replace(/^ +/gm, (spaces) => spaces.replaceAll(' '.repeat(width), '\t')),
  (text) => text.replace(/^\t+/gm, (tabs) => ' '.repeat(tabs.length * width)),
]);

/** The places that differ from `before` only in trailing space, quotes and dashes, or tabs for spaces throughout. */
export function looseMatches(text: string, before: string, after: string): Match[] {
  if (!before.trim()) return [];
  // With a line break at its end, the last line's trailing space is like any other's.
  const file = folded(`${text}\n`);
  const matches = new Map<number, Match>();
  for (const reindent of [(same: string) => same, ...INDENTATIONS]) {
    const wanted = reindent(before);
    for (const [from, to] of placesOf(wanted, file.text)) {
      // Part of an indent would let any width match.
      const isMidIndent =
        wanted !== before && /^[ \t]/.test(wanted) && from > 0 && file.text[from - 1] !== '\n';
      const end = file.unfold(to);
      if (isMidIndent || matches.has(to) || end > text.length) continue;
      const start = file.unfold(from);
      const found = text.slice(start, end);
      const differences = [
        ...(wanted === before ? [] : ['tabs and spaces']),
        ...differencesOf(found, wanted),
      ];
      const replacement = wanted === before ? after : reindent(after);
      matches.set(to, { start, before: found, after: inStyleOf(found, wanted, replacement), differences });
    }
  }
  return [...matches.values()].sort((one, other) => one.start - other.start);
}

/** Space at the very end of what is wanted is trailing only where the file's line ends there. */
function placesOf(wanted: string, text: string): [from: number, to: number][] {
  const whole = folded(wanted).text;
  const trimmed = whole.replace(/(?<![ \t])[ \t]+$/, '');
  return startsOf(trimmed, text).flatMap((start): [number, number][] => {
    if (text.startsWith(whole, start)) return [[start, start + whole.length]];
    return text[start + trimmed.length] === '\n' ? [[start, start + trimmed.length]] : [];
  });
}

function differencesOf(found: string, wanted: string): string[] {
  const trim = (text: string): string => `${text}\n`.replace(TRAILING, '');
  return [
    ...(straighten(found) === straighten(wanted) ? [] : ['trailing space']),
    ...(trim(found) === trim(wanted) ? [] : ['quotes or dashes']),
  ];
}

/** Makes the change from `wanted` to `after` in `found`, so that what the model left alone stays as the file has it. */
function inStyleOf(found: string, wanted: string, after: string): string {
  const [file, model] = [folded(found), folded(wanted)];
  const positionOf = (at: number): number => file.unfold(model.fold(at));
  // Where the model wrote a typographic mark for the file's plain one, its new marks would break code too.
  const isFilePlain = straighten(found) === found && straighten(wanted) !== wanted;
  const styled = (added: string): string => (isFilePlain ? straighten(added) : added);
  const changes = diffWordsWithSpace(wanted, after, { maxEditLength: MAX_EDITS });
  if (!changes) return styled(after);

  let [result, at] = ['', 0];
  for (const { value, added, removed } of changes) {
    if (added) result += styled(value);
    else if (!removed) result += found.slice(positionOf(at), positionOf(at + value.length));
    if (!added) at += value.length;
  }
  return result;
}
