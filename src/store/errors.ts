/** Told apart by name, because a class does not survive the trip between a worker and the page. */
type ErrorName = 'QuotaExceededError' | 'LostWriterError' | 'NewerVersionError' | 'NoSessionError';

const MESSAGES: Record<ErrorName, string> = {
  QuotaExceededError:
    "This browser's storage is full, so the last change was not saved. " +
    'Export what you want to keep, then delete some sessions or free up disk space.',
  LostWriterError: 'Another tab has taken over this session, so this one can only follow it.',
  NewerVersionError:
    'The sessions in this browser were saved by a newer version of Tabwright, and have been left untouched. ' +
    'Reload to get that version.',
  NoSessionError: 'This session is not in this browser. It may have been deleted.',
};

export function storeError(name: ErrorName): Error {
  return Object.assign(new Error(MESSAGES[name]), { name });
}

/** Whether the store refused for a reason that it can explain, which is no fault of the program. */
export function isStoreError(error: unknown): boolean {
  return error instanceof Error && Object.hasOwn(MESSAGES, error.name);
}

export function isNamed(error: unknown, name: string): error is Error {
  return error instanceof Error && error.name === name;
}
