import type { Pieces } from 'tabwright';

export const verify: Pieces['verify'] = (history) => {
  const proven = new Set<string>();
  let patience = 4;
  for (const entry of history) {
    if (entry.type === 'notice') patience--;
    if (entry.type === 'checkpoint') proven.clear();
    if (entry.type !== 'result' || entry.status !== 'ok') continue;
    if (entry.tool === 'run_tests') proven.add('tests');
    if (/^Clicked(?![^]*Errors:)/.test(entry.text)) proven.add('page');
  }
  const verified = proven.size === 2;
  if (verified || patience === 0) return { type: 'receipt', verified };
  return { type: 'notice', text: proven.has('tests') ? 'Click it.' : 'Test.' };
};
