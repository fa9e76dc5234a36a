import type { Entry, EntryOf, History } from '../log/entry';
import { allOf } from '../log/tree';

/** The ids of deleted notes. Give it every branch: a rewind does not bring a deleted note back. */
export function forgottenIn(entries: readonly Entry[]): Set<string> {
  return new Set(allOf(entries, 'forget').map(({ note }) => note));
}

export function notesOf(history: History, forgotten = forgottenIn(history)): EntryOf<'note'>[] {
  return allOf(history, 'note').filter(({ id }) => !forgotten.has(id));
}
