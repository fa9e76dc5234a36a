import type { History, Notice, Receipt } from 'tabwright';

/** Asked when the model says that it is done. Undefined ends the run. */
export function verify(history: History): Notice | Receipt | undefined {
  const changed = history.findLastIndex(
    (entry) => entry.type === 'checkpoint' && entry.by === 'agent',
  );
  if (changed < 0) return undefined;

  const tests = history
    .slice(changed)
    .filter((entry) => entry.type === 'result')
    .findLast((result) => result.tool === 'run_tests');
  if (tests?.status === 'ok')
    return { type: 'receipt', verified: true, reason: 'The tests passed.' };

  const reason = 'The tests have not passed since the last change.';
  const notices = history.filter((entry) => entry.type === 'notice');
  if (notices.length >= 3) return { type: 'receipt', verified: false, reason };
  return { type: 'notice', source: 'verify', text: `${reason} Run them.` };
}
