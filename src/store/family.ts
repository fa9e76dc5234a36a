import type { SessionRecord } from './store';

/** A session, its subagents and theirs. */
export function familyOf<Member extends Pick<SessionRecord, 'id' | 'parent'>>(
  id: string,
  all: readonly Member[],
): Member[] {
  const family = new Set(all.filter((member) => member.id === id));
  for (const member of family) {
    for (const other of all) if (other.parent?.session === member.id) family.add(other);
  }
  return [...family];
}
