import type { Entry, History } from '../../harness/log/entry';

/** Turns entries into a list, one at a time. It replaces an item that changes, so that the page can tell which did. */
export interface Reader<Item> {
  readonly items: readonly Item[];
  read(entry: Entry): void;
}

/** Gives the list for a history. Where that has only grown since the last call, it reads only what is new. */
export function follow<Item>(Kind: new () => Reader<Item>): (history: History) => Item[] {
  let reader = new Kind();
  let count = 0;
  let last: Entry | undefined;
  return (history) => {
    // An entry names its parent, so the same entry in the same place has the same past.
    if (history[count - 1] !== last) [reader, count] = [new Kind(), 0];
    for (const entry of history.slice(count)) reader.read(entry);
    [count, last] = [history.length, history.at(-1)];
    return reader.items.slice();
  };
}
