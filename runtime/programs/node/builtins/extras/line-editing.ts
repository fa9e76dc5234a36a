import type { Key } from './keypress.ts';

export interface Line {
  line: string;
  cursor: number;
}

type Target = (before: string, after: string) => number;

const TARGETS = {
  start: () => 0,
  end: (before, after) => before.length + after.length,
  left: (before) => before.replace(/.$/su, '').length,
  right: (before, after) => before.length + (/^./su.exec(after)?.[0].length ?? 0),
  wordLeft: (before) => before.replace(/(\w+|[^\w\s]+)?\s*$/, '').length,
  wordRight: (before, after) => before.length + (/^(\w+|[^\w\s]+)?\s*/.exec(after)?.[0].length ?? 0),
} satisfies Record<string, Target>;

type Bindings = Record<string, keyof typeof TARGETS | undefined>;

/** `C-` is with Ctrl, and `M-` with Meta. */
const MOVES: Bindings = {
  ...{
    left: 'left',
    right: 'right',
    home: 'start',
    end: 'end',
    'C-left': 'wordLeft',
    'C-right': 'wordRight',
  },
  ...{ 'C-a': 'start', 'C-e': 'end', 'C-b': 'left', 'C-f': 'right', 'M-b': 'wordLeft', 'M-f': 'wordRight' },
};
const DELETIONS: Bindings = {
  ...{ backspace: 'left', delete: 'right', 'C-h': 'left', 'C-d': 'right', 'C-u': 'start', 'C-k': 'end' },
  ...{ 'C-w': 'wordLeft', 'M-backspace': 'wordLeft', 'M-d': 'wordRight' },
};

export const chordOf = ({ ctrl, meta, name }: Key): string => `${ctrl ? 'C-' : meta ? 'M-' : ''}${name}`;

/** The line after a key, with `text` being what the key types, if anything. */
export function edited({ line, cursor }: Line, text: string | null | undefined, key: Key): Line {
  const [before, after] = [line.slice(0, cursor), line.slice(cursor)];
  const [move, deletion] = [MOVES[chordOf(key)], DELETIONS[chordOf(key)]];
  if (move) return { line, cursor: TARGETS[move](before, after) };
  if (deletion) {
    const target = TARGETS[deletion](before, after);
    const from = Math.min(cursor, target);
    return { line: line.slice(0, from) + line.slice(Math.max(cursor, target)), cursor: from };
  }
  if (!text || key.ctrl || key.meta) return { line, cursor };
  return { line: before + text + after, cursor: cursor + text.length };
}
