import { globRegex } from '../../sandbox/shell/glob';
import { bracketAt } from '../../sandbox/shell/regex';

const LONGEST_GLOB = 1000;

/** A piece of the glob that ends at `to`. From a place in the path, `ends` gives the places that it can reach. */
interface Move {
  to: number;
  ends(path: string, at: number): number[];
}

/**
 * Matches whole paths against `*`, `**`, `?`, `[a-z]` and `{a,b}`. Brackets and braces also match themselves, as in
 * `[id].svelte`. It tries each place in the glob once with each place in the path: a regular expression would
 * backtrack, and `*a*a*a*a*a*a*a*a*b` would hang the worker where no Stop reaches it.
 */
export function pathGlob(glob: string, dotfiles: 'matched' | 'skipped'): (path: string) => boolean {
  if (glob.length > LONGEST_GLOB)
    throw new Error(`A glob may have ${LONGEST_GLOB.toLocaleString('en')} characters at most.`);
  const moves = Array.from({ length: glob.length }, (_, from) => movesFrom(glob, from, dotfiles));
  addBraces(glob, moves);

  return (path) => {
    const reached: (Set<number> | undefined)[] = [new Set([0])];
    for (let from = 0; from < reached.length; from++) {
      for (const at of reached[from] ?? []) {
        for (const { to, ends } of moves[from] ?? []) {
          for (const end of ends(path, at)) (reached[to] ??= new Set()).add(end);
        }
      }
    }
    return reached[glob.length]?.has(path.length) ?? false;
  };
}

const skipTo = (to: number): Move => ({ to, ends: (_, at) => [at] });

function movesFrom(glob: string, from: number, dotfiles: 'matched' | 'skipped'): Move[] {
  const wild = (to: number, ends: Move['ends']): Move => ({
    to,
    ends: (path, at) =>
      dotfiles === 'skipped' && path[at] === '.' && (at === 0 || path[at - 1] === '/') ? [] : ends(path, at),
  });
  const oneCharacter = (to: number, fits: (character: string) => boolean): Move =>
    wild(to, (path, at) => {
      const [character = '/'] = path.slice(at, at + 2);
      return character !== '/' && fits(character) ? [at + character.length] : [];
    });

  // A star takes one step and stays where it is, or lets the rest of the glob go on.
  if (/^[/{,]?$/.test(glob.charAt(from - 1)) && /^\*\*([/,}]|$)/.test(glob.slice(from))) {
    const hasSlash = glob[from + 2] === '/';
    const oneName = wild(from, (path, at) => {
      const end = `${path}/`.indexOf('/', at);
      return [...(hasSlash ? [] : [end]), ...(end < path.length ? [end + 1] : [])];
    });
    return [oneName, skipTo(from + (hasSlash ? 3 : 2))];
  }
  if (glob[from] === '*') return [oneCharacter(from, () => true), wild(from + 1, (_, at) => [at])];
  if (glob[from] === '?') return [oneCharacter(from + 1, () => true)];

  const asWritten: Move = { to: from + 1, ends: (path, at) => (path[at] === glob[from] ? [at + 1] : []) };
  const bracket = glob[from] === '[' && bracketAt(glob.slice(from).replace(/^\[!/, '[^'), 'escapes');
  if (!bracket) return [asWritten];
  const members = globRegex(glob.slice(from, from + bracket.length));
  return [asWritten, oneCharacter(from + bracket.length, (character) => members.test(character))];
}

/** From `{` to the start of each choice, and from the end of each to what follows `}`. */
function addBraces(glob: string, moves: Move[][]): void {
  const open: { start: number; commas: number[] }[] = [];
  for (const { 0: sign, index } of glob.matchAll(/[{,}]/g)) {
    if (sign === '{') open.push({ start: index, commas: [] });
    if (sign === ',') open.at(-1)?.commas.push(index);
    const group = sign === '}' && open.pop();
    if (!group) continue;
    for (const before of [group.start, ...group.commas]) moves[group.start]?.push(skipTo(before + 1));
    for (const end of [...group.commas, index]) moves[end]?.push(skipTo(index + 1));
  }
}
