import { DEFAULT_SETTINGS, type Settings } from '../settings';
import type { Entry, EntryOf, History } from './entry';

/** The line from the root to `leaf`, which is by default the newest entry. */
export function historyOf<Node extends Pick<Entry, 'id' | 'parent'> = Entry>(
  entries: readonly Node[],
  leaf = entries.at(-1)?.id,
): Node[] {
  const history: Node[] = [];
  // A parent is always older than its child, so one pass backwards finds them all.
  let wanted: string | null | undefined = leaf;
  for (let index = entries.length - 1; index >= 0 && wanted; index--) {
    const entry = entries[index];
    if (!entry || entry.id !== wanted) continue;
    history.push(entry);
    wanted = entry.parent;
  }
  return history.reverse();
}

/** The tip of every branch, oldest first. */
export function leavesOf(entries: readonly Entry[]): Entry[] {
  const parents = new Set(entries.map((entry) => entry.parent));
  return entries.filter((entry) => !parents.has(entry.id));
}

/** How far each history has been searched for each type. The loop asks at every step, and a history only grows. */
const searched = new WeakMap<History, Map<string, { length: number; end?: Entry; found?: Entry }>>();

export function lastOf<Type extends Entry['type']>(history: History, type: Type): EntryOf<Type> | undefined {
  const byType = searched.get(history) ?? new Map();
  const known = byType.get(type);
  const from = known && history[known.length - 1] === known.end ? known.length : 0;
  let index = history.length - 1;
  while (index >= from && history[index]?.type !== type) index--;
  const found = index >= from ? history[index] : from > 0 ? known?.found : undefined;
  searched.set(history, byType.set(type, { length: history.length, end: history.at(-1), found }));
  return found;
}

export function allOf<Type extends Entry['type']>(history: History, type: Type): EntryOf<Type>[] {
  return history.filter((entry): entry is EntryOf<Type> => entry.type === type);
}

export function settingsOf(history: History): Settings {
  return lastOf(history, 'config')?.settings ?? DEFAULT_SETTINGS;
}

/** What has happened since the newest entry that `isStart` accepts, or all of it if there is none. */
export function since(history: History, isStart: (entry: Entry) => boolean): History {
  return history.slice(history.findLastIndex(isStart) + 1);
}

/** The message that set the present task. One typed during a run only steers it. */
export function taskOf(history: History): EntryOf<'user'> | undefined {
  return history.findLast((entry): entry is EntryOf<'user'> => entry.type === 'user' && !entry.steering);
}

/** A reply in the conversation, as opposed to a summary or a judgement. */
export function isStep(entry: Entry): entry is EntryOf<'assistant'> & { purpose: 'step' } {
  return entry.type === 'assistant' && entry.purpose === 'step';
}
