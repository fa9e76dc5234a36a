/** Something wrong with a learner's code or with a course, and where. */
export interface Problem {
  message: string;
  file?: string;
  line?: number;
}

export class Fault extends Error {
  constructor(
    readonly problem: Problem,
    /** The code threw, as opposed to hanging, dying or returning the wrong thing. */
    readonly thrown?: { message: string },
  ) {
    super(describeProblem(problem));
  }
}

/** As compilers write it, so that editors can follow it. */
export function describeProblem({ message, file, line }: Problem): string {
  return file ? `${file}${line ? `:${line}` : ''}: ${message}` : message;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** Where a name is declared, for a fault that has no stack trace. */
export function lineOfName(source: string, name: string): number | undefined {
  const word = name.replace(/[^\w\s]/g, '\\$&');
  const found =
    new RegExp(`\\b(function|const|let|var)\\s+${word}\\b`).exec(source) ??
    new RegExp(`['"\`]${word}['"\`]|\\b${word}\\s*[(:]`).exec(source);
  return found ? lineAt(source, found.index) : undefined;
}
