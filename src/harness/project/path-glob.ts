import { counted } from '../../../common/words';
import { globRegex } from '../../../runtime/shell/glob';
import { bracketAt } from '../../../runtime/shell/regex';

const MAX_GLOB = 1000;
/** Some globs have a great many states, so only so many are remembered. */
const KEPT_STATES = 1000;
/** Stands for the dot that starts a name, where wildcards must pass such names over. */
const HIDING_DOT = 'hiding dot';

/** Leads to another place in the glob, by taking one character of the path, or else for free. */
interface Move {
  to: number;
  takes?: (character: string) => boolean;
}

/** The places in the glob that a path may have reached, and where each character is known to lead from there. */
interface State {
  places: number[];
  next: Map<string, State>;
}

/**
 * Matches whole paths against `*`, `**`, `?`, `[a-z]` and `{a,b}`. Brackets and braces also match themselves, as in
 * `[id].svelte`. It reads each path once. The shell's matcher and picomatch make regular expressions, which
 * backtrack: in the sandbox that can be killed, but here `*a*a*a*a*a*a*a*a*b` would hang the worker beyond Stop.
 */
export function pathGlob(glob: string, dotfiles: 'matched' | 'skipped'): (path: string) => boolean {
  if (glob.length > MAX_GLOB) throw new Error(`A glob may have ${counted(MAX_GLOB, 'character')} at most.`);
  const moves = Array.from({ length: glob.length }, (_, from) => movesFrom(glob, from));
  addBraces(glob, moves);
  const states = new Map<string, State>();

  function stateAt(starts: number[]): State {
    const reached = new Set(starts);
    for (const place of reached) for (const { to, takes } of moves[place] ?? []) if (!takes) reached.add(to);
    const places = [...reached].sort();
    const state = states.get(places.join()) ?? { places, next: new Map() };
    if (states.size < KEPT_STATES) states.set(places.join(), state);
    return state;
  }

  function advance(state: State, character: string): State {
    const open = state.places.flatMap((place) => moves[place] ?? []);
    const next = stateAt(open.filter(({ takes }) => takes?.(character)).map(({ to }) => to));
    if (states.has(next.places.join())) state.next.set(character, next);
    return next;
  }

  const start = stateAt([0]);
  return (path) => {
    let state = start;
    let previous = '/';
    for (const written of path) {
      const character = dotfiles === 'skipped' && previous === '/' && written === '.' ? HIDING_DOT : written;
      state = state.next.get(character) ?? advance(state, character);
      if (state.places.length === 0) return false;
      previous = written;
    }
    return state.places.includes(glob.length);
  };
}

const isShown = (character: string): boolean => character !== HIDING_DOT;
const isInName = (character: string): boolean => character !== '/' && isShown(character);

function movesFrom(glob: string, from: number): Move[] {
  const isGlobstar = (at: number): boolean =>
    at >= 0 && /^[/{,]?$/.test(glob.charAt(at - 1)) && /^\*\*([/,}]|$)/.test(glob.slice(at));
  // Of `**`, the first star may skip the slash that follows, and the second takes slashes too.
  if (isGlobstar(from)) return [{ to: from + 1 }, { to: from + (glob[from + 2] === '/' ? 3 : 2) }];
  if (glob[from] === '*')
    return [{ to: from, takes: isGlobstar(from - 1) ? isShown : isInName }, { to: from + 1 }];
  if (glob[from] === '?') return [{ to: from + 1, takes: isInName }];

  const [sign = ''] = glob.slice(from, from + 2);
  // As in the shell, `*.env` does not find `.env`.
  const unhides = sign === '.' && glob[from - 1] !== '*';
  const asWritten: Move = {
    to: from + sign.length,
    takes: (character) => character === sign || (unhides && character === HIDING_DOT),
  };
  const bracket = sign === '[' && bracketAt(glob.slice(from).replace(/^\[!/, '[^'), 'escapes');
  if (!bracket) return [asWritten];
  const members = globRegex(glob.slice(from, from + bracket.length));
  return [
    asWritten,
    { to: from + bracket.length, takes: (character) => isInName(character) && members.test(character) },
  ];
}

/** From `{` to the start of each choice, and from the end of each to what follows `}`. */
function addBraces(glob: string, moves: Move[][]): void {
  const open: { start: number; commas: number[] }[] = [];
  for (const { 0: sign, index } of glob.matchAll(/[{,}]/g)) {
    if (sign === '{') open.push({ start: index, commas: [] });
    if (sign === ',') open.at(-1)?.commas.push(index);
    const group = sign === '}' && open.pop();
    if (!group) continue;
    for (const before of [group.start, ...group.commas]) moves[group.start]?.push({ to: before + 1 });
    for (const end of [...group.commas, index]) moves[end]?.push({ to: index + 1 });
  }
}
