import type { Entry } from 'tabwright';

/** Called with each entry, as it is added to the log. */
export function onEntry(entry: Entry): void {
  // Nobody is watching yet.
}
