import { messageOf } from '../../common/errors.ts';

/** Ends one command, with a message after its name. */
export class Failure extends Error {
  readonly status: number;

  constructor(message: string, status = 1) {
    super(message);
    this.status = status;
  }
}

export const SIGNALS = { HUP: 1, INT: 2, QUIT: 3, KILL: 9, USR1: 10, USR2: 12, PIPE: 13, TERM: 15 } as const;

/** Ends a whole process without a word, as a signal does. */
export class Killed extends Error {
  readonly status: number;

  constructor(signal: number) {
    super(`Ended by signal ${signal}`);
    this.status = 128 + signal;
  }
}

export function throwIfKilled(signal: AbortSignal): void {
  if (signal.aborted) throw signal.reason instanceof Killed ? signal.reason : new Killed(SIGNALS.KILL);
}

const REASONS: Record<string, string> = {
  EACCES: 'Permission denied',
  EBADF: 'Bad file descriptor',
  EEXIST: 'File exists',
  EINVAL: 'Invalid argument',
  EISDIR: 'Is a directory',
  ELOOP: 'Too many levels of symbolic links',
  ENOENT: 'No such file or directory',
  ENOTDIR: 'Not a directory',
  ENOTEMPTY: 'Directory not empty',
  EPERM: 'Operation not permitted',
};

export function systemError(code: string): Error {
  return Object.assign(new Error(code), { code });
}

export function codeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return 'code' in error && typeof error.code === 'string'
    ? error.code
    : /^E[A-Z]+\b/.exec(error.message)?.[0];
}

/** The C library's words for a file error, or else the error's own. A kill is passed on, not reported. */
export function reasonOf(error: unknown): string {
  if (error instanceof Killed) throw error;
  const code = codeOf(error) ?? '';
  // It names the rule that denied it.
  const detail = code === 'EACCES' ? (/ \(.*\)/.exec(messageOf(error))?.[0] ?? '') : '';
  return (REASONS[code] ?? messageOf(error)) + detail;
}
