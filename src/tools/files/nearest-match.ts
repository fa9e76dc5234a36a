import { clamp } from '../../harness/context/clamp';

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
  return `The nearest is at line ${best.start + 1}${how}. Copy from it exactly:\n${clamp(found, SHOWN_LENGTH)}`;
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
