import { applyEdits, type Edit } from './edits.ts';
import { Scanner, stopsAt } from './scanner.ts';
import { Reader } from './statements.ts';

/** Stands in for the keyword in `import()` and `import.meta`, and is as long. */
export const IMPORT = '_$imp_';

const IMPORT_CALL = /\bimport(?<![.$]import)(?=\s*\()|(?<=\.\.\.)import(?=\s*\()/g;
const STOPS = stopsAt('import|eval');

export const mayImport = (source: string): boolean => /\bimport\s*\(/.test(source);

export const redirect = (start: number): Edit => ({ start, end: start + IMPORT.length, text: IMPORT });

/** Points a script's `import()` calls at our loader. */
export function redirectImports(source: string): string {
  if (!mayImport(source)) return source;
  const edits: Edit[] = [];
  const scanner = new Scanner(source, STOPS);
  for (let word; (word = scanner.next());) edits.push(...callEdits(source, word, scanner.at));
  return applyEdits(source, edits);
}

/** The edits for a word that ends at `end`, if it begins a call of `import` or `eval`. */
export function callEdits(source: string, word: string, end: number): Edit[] {
  if (word !== 'import' && word !== 'eval') return [];
  const reader = new Reader(source, end);
  // As in `(0, eval)(code)`.
  if (word === 'eval') reader.eat(')');
  if (!reader.eat('(') || isMethod(reader)) return [];
  if (word === 'import') return [redirect(end - word.length)];
  // `eval` cannot be wrapped without losing its scope, so an `import()` in its text is redirected where it is written.
  return [...source.slice(end, reader.at).matchAll(IMPORT_CALL)].map(({ index }) => redirect(end + index));
}

/** Whether the parenthesis just taken holds a method's parameters. Moves past it. */
export function isMethod(reader: Reader): boolean {
  reader.skipBracketed();
  return reader.peek()[0] === '{';
}
