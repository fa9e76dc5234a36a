import { escapeGlob } from '../glob.ts';

/**
 * A stretch of an expanded word. 'typed' text may hold wildcards; 'expanded' text may too, and is also split at
 * IFS; 'quoted' text is left alone. A 'break' parts two items of `$@`, and its text joins them where nothing splits.
 */
export interface Piece {
  kind: 'typed' | 'expanded' | 'quoted' | 'break';
  text: string;
}

export const DEFAULT_IFS = ' \t\n';

export function textOf(pieces: Piece[]): string {
  return pieces.map((piece) => piece.text).join('');
}

export function patternOf(pieces: Piece[], escape = escapeGlob): string {
  return pieces.map(({ kind, text }) => (kind === 'quoted' ? escape(text) : text)).join('');
}

/** Word splitting. White space in IFS runs together; each other character of it ends a field, even an empty one. */
export function splitFields(pieces: Piece[], ifs: string): Piece[][] {
  const fields: Piece[][] = [];
  let field: Piece[] = [];
  let endedBySpace = false;
  function end(): void {
    fields.push(field);
    field = [];
  }
  function add(piece: Piece): void {
    if (piece.text === '' && piece.kind !== 'quoted') return;
    field.push(piece);
    endedBySpace = false;
  }
  for (const piece of pieces) {
    if (piece.kind === 'break') {
      if (field.length > 0) end();
      continue;
    }
    let start = 0;
    for (let at = 0; piece.kind === 'expanded' && at < piece.text.length; at++) {
      const char = piece.text.charAt(at);
      if (!ifs.includes(char)) continue;
      add({ kind: 'expanded', text: piece.text.slice(start, at) });
      start = at + 1;
      const isSpace = DEFAULT_IFS.includes(char);
      if (isSpace && field.length === 0) continue;
      if (isSpace || !endedBySpace) end();
      endedBySpace = isSpace;
    }
    add({ kind: piece.kind, text: piece.text.slice(start) });
  }
  if (field.length > 0) end();
  return fields;
}
