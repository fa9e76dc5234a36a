import { clamp } from '../../harness/context/clamp';
import { startsOf } from './match';

/** Enough to find the place, and a bound on the work for a large file. */
const COMPARED_LINES = 12;
const COMPARED_LENGTH = 200;
const MIN_LIKENESS = 0.3;
const SHOWN_LENGTH = 1_200;

/** Shows the part of a text that is most like `wanted`, so that the model can copy it and not guess again. */
export function nearestMatch(text: string, wanted: string): string {
  const lines = text.split('\n');
  const wantedLines = wanted.replace(/^\n+|\n+$/g, '').split('\n');
  const probes = wantedLines.slice(0, COMPARED_LINES).map(pairsOf);
  const pairs = lines.map(pairsOf);

  let best = { start: 0, likeness: 0 };
  for (let start = 0; start < lines.length; start++) {
    const total = probes.reduce((sum, probe, offset) => sum + likeness(probe, pairs[start + offset]), 0);
    if (total / probes.length > best.likeness) best = { start, likeness: total / probes.length };
  }
  if (best.likeness < MIN_LIKENESS) return 'Nothing in the file is close to it. Read the file again.';

  const found = lines.slice(best.start, best.start + wantedLines.length).join('\n');
  const how = squeezed(found).includes(squeezed(wanted)) ? ', and differs only in white space' : '';
  const difference = firstDifference(found, wantedLines.join('\n'), best.start + 1);
  return `The nearest is at line ${best.start + 1}${how}. ${difference}Copy from it exactly:\n${clamp(found, SHOWN_LENGTH)}`;
}

/** Models cannot see the difference between many characters, so it is spelt out. */
function firstDifference(found: string, wanted: string, firstLine: number): string {
  // What is wanted may start in the middle of a line.
  const [firstWord = ''] = /^\s*\w*/.exec(wanted) ?? [];
  const lineLength = `${found}\n`.indexOf('\n');
  const starts = firstWord ? startsOf(firstWord, found.slice(0, Math.min(lineLength, SHOWN_LENGTH))) : [];
  let [start, same] = [0, -1];
  for (const from of [0, ...starts]) {
    let length = 0;
    while (length < wanted.length && found[from + length] === wanted[length]) length++;
    if (length > same) [start, same] = [from, length];
  }
  // Not from the middle of a surrogate pair.
  if (/[\ud800-\udbff]/.test(wanted.charAt(same - 1))) same--;
  if (same === wanted.length) return '';
  const lines = found.slice(0, start + same).split('\n');
  const place = `line ${firstLine + lines.length - 1}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  return `At ${place}, the file has ${nameOf(found, start + same)} where old_text has ${nameOf(wanted, same)}. `;
}

const NAMES: Record<string, string> = { ' ': 'a space', '\t': 'a tab', '\u00a0': 'a no-break space' };

function nameOf(text: string, at: number): string {
  const code = text.codePointAt(at);
  if (code === undefined || text[at] === '\n') return 'the end of the line';
  const character = String.fromCodePoint(code);
  const name = NAMES[character] ?? (/\p{C}/u.test(character) ? 'an invisible character' : `"${character}"`);
  return `${name} (U+${code.toString(16).toUpperCase().padStart(4, '0')})`;
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, '');
}

function pairsOf(line: string): Set<string> {
  const text = `^${squeezed(line.slice(0, COMPARED_LENGTH)).toLowerCase()}$`;
  return new Set(Array.from({ length: text.length - 1 }, (_, at) => text.slice(at, at + 2)));
}

/** The Dice coefficient: 1 for the same pairs of characters, 0 for none in common. */
function likeness(a: Set<string>, b: Set<string> | undefined): number {
  if (!b) return 0;
  let shared = 0;
  for (const pair of a) if (b.has(pair)) shared++;
  return (2 * shared) / (a.size + b.size);
}
