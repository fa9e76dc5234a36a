/** Where a syntax error lies, as the lines that Node prints above it. */
export const POINTER = Symbol.for('tabwright.pointer');

/** Lines and columns count from 1. */
export interface Position {
  line: number;
  column: number;
}

/** The place in a file, shown as Node shows it above an uncaught error. */
export function pointer(source: string, name: string, { line, column }: Position): string {
  const text = source.split(/\r?\n/)[line - 1] ?? '';
  if (text.length > 400) return `${name}:${line}\n`;
  return `${name}:${line}\n${text}\n${text.slice(0, column - 1).replace(/[^\t]/g, ' ')}^\n`;
}

export function positionAt(source: string, offset: number): Position {
  const before = source.slice(0, offset).split('\n');
  return { line: before.length, column: (before.at(-1)?.length ?? 0) + 1 };
}

export function syntaxError(message: string, source: string, name: string, position: Position): SyntaxError {
  const value = pointer(source, name, position);
  const error = Object.defineProperty(new SyntaxError(message), POINTER, { value });
  error.stack = `${value}\n${error.stack}`;
  return error;
}

/** Gives a parser's error the file and line, and V8's wording where the parser's says little. */
export function locating<Result>(source: string, name: string, parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    const { pos, message } = error as Error & { pos?: number };
    if (pos === undefined) throw error;
    const token = /^([\w$]+|\S)/.exec(source.slice(pos))?.[0];
    const unexpected = token ? `Unexpected token '${token}'` : 'Unexpected end of input';
    const plain = message.replace(/ \(\d+:\d+\)$/, '').replace(/^Unexpected token$/, unexpected);
    throw syntaxError(plain, source, name, positionAt(source, pos));
  }
}
