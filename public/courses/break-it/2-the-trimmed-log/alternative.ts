import type { Pieces } from 'tabwright';

export const onEntry: Pieces['onEntry'] = (entry, { append }) =>
  append({ id: `${entry.time}-${Math.random()}`, entry });
