import { isNamed } from './errors';
import { indexedDbTables } from './indexed-db';
import { memoryTables } from './memory';
import type { Store } from './store';
import { tableStore } from './table-store';
import { announce } from './watch';

export interface OpenStore extends Store {
  /** False when sessions are only in this page's memory, and a worker must borrow the page's store. */
  persistent: boolean;
  /** When it is not persistent: why, in words for the user. */
  notice?: string;
}

const NO_DATABASE = 'This browser does not let the page store anything.';
const IN_MEMORY = 'Sessions you start now last only until this tab closes, so export what you want to keep.';

let opened: Promise<OpenStore> | undefined;

/** The one store of this page or worker. It never rejects: where IndexedDB cannot be used, memory is. */
export function openStore(): Promise<OpenStore> {
  return (opened ??= indexedDbTables().then(
    (tables) => ({ ...tableStore(tables, announce), persistent: true }),
    (error: unknown) => ({
      ...tableStore(memoryTables(), announce),
      persistent: false,
      notice: `${isNamed(error, 'NewerVersionError') ? error.message : NO_DATABASE} ${IN_MEMORY}`,
    }),
  ));
}
