import type { Pieces } from 'tabwright';

export const verify: Pieces['verify'] = (history) => {
  let state: 'untouched' | 'untested' | 'tested' = 'untouched';
  let patience = 3;
  for (const entry of history) {
    if (entry.type === 'notice') patience--;
    if (entry.type === 'checkpoint' && entry.by === 'agent') state = 'untested';
    if (entry.type === 'result' && entry.details.exitCode === 0)
      state = state === 'untouched' ? state : 'tested';
  }
  if (state === 'untouched') return;
  if (state === 'untested' && patience > 0)
    return { type: 'notice', source: 'verify', text: 'Prove it.' };
  return { type: 'receipt', verified: state === 'tested', reason: state };
};
