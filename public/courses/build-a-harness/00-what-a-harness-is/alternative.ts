import type { Pieces } from 'tabwright';

export const context: Pieces['context'] = (history) => {
  let text = '';
  for (const entry of history) if (entry.type === 'user') text = entry.text;
  return [{ role: 'user', text }];
};
