import { toLatin1 } from './bytes.ts';

export interface NamedBytes {
  path: string;
  bytes: Uint8Array;
}

/** Past this many pairs, only a file with the same contents or the same name counts as moved. */
const MAX_COMPARED_PAIRS = 2500;

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export function lineCounts(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of text.split('\n')) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/**
 * Where each of the `arriving` files seems to have come from, among those that are `leaving`: one with the same
 * contents, else one with the same name, else one that it has most of. Nothing records a move, so this is a guess.
 */
export function findMoves(leaving: NamedBytes[], arriving: NamedBytes[]): Map<string, string> {
  const moves = new Map<string, string>();
  if (leaving.length === 0 || arriving.length === 0) return moves;
  const [byContents, byName] = [new Map<string, NamedBytes[]>(), new Map<string, NamedBytes[]>()];
  const add = (groups: Map<string, NamedBytes[]>, key: string, file: NamedBytes): unknown =>
    groups.get(key)?.push(file) ?? groups.set(key, [file]);
  const sizes = new Set(arriving.map(({ bytes }) => bytes.length));
  for (const file of leaving) {
    if (sizes.has(file.bytes.length)) add(byContents, toLatin1(file.bytes), file);
    add(byName, nameOf(file.path), file);
  }

  const compared = leaving.length * arriving.length <= MAX_COMPARED_PAIRS ? leaving : [];
  for (const { path, bytes } of arriving) {
    const text = toLatin1(bytes);
    const [same = [], named = []] = [byContents.get(text), byName.get(nameOf(path))];
    const source =
      same.find((file) => nameOf(file.path) === nameOf(path)) ??
      same[0] ??
      (named.length === 1 ? named[0] : undefined) ??
      mostAlike(text, compared);
    if (source) moves.set(path, source.path);
  }
  return moves;
}

function mostAlike(text: string, candidates: NamedBytes[]): NamedBytes | undefined {
  const lines = lineCounts(candidates.length > 0 ? text : '');
  let [best, bestShare]: [NamedBytes | undefined, number] = [undefined, 0.5];
  for (const candidate of candidates) {
    let shared = 0;
    for (const [line, count] of lineCounts(toLatin1(candidate.bytes)))
      if (line) shared += (line.length + 1) * Math.min(count, lines.get(line) ?? 0);
    if (shared / candidate.bytes.length >= bestShare)
      [best, bestShare] = [candidate, shared / candidate.bytes.length];
  }
  return best;
}
