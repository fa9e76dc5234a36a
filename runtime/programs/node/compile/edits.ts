export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Edits at one place are applied in the order given. */
export function applyEdits(source: string, edits: Edit[]): string {
  let result = '';
  let at = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += source.slice(at, start) + text;
    at = end;
  }
  return result + source.slice(at);
}

/** Replaces a range so that all after it keeps its line and column, which stack traces show. */
export function overwrite(source: string, start: number, end: number, text: string): Edit {
  const blank = source.slice(start, end).replace(/[^\r\n]/g, ' ');
  return { start, end, text: text + blank.replace(new RegExp(`^ {0,${text.length}}`), '') };
}

export const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });
