// Takes a click that was made for a click that worked.
import type { History, Notice, Receipt } from 'tabwright';

/** Asked when the model says that it is done. */
export function verify(history: History): Notice | Receipt {
  const changed = history.findLastIndex((entry) => entry.type === 'checkpoint');
  const results = history
    .slice(changed)
    .filter((entry) => entry.type === 'result');

  const tests = results.findLast((result) => result.tool === 'run_tests');
  if (tests?.status !== 'ok') return sendBack(history, 'Make the tests pass.');

  const visits = results.filter((result) => result.tool === 'browser');
  const click = visits.findLast(({ text }) => text.startsWith('Clicked'));
  if (click?.status !== 'ok')
    return sendBack(history, 'Open the page in the browser, and click on it.');

  return {
    type: 'receipt',
    verified: true,
    reason: 'The tests and a click passed.',
  };
}

function sendBack(history: History, text: string): Notice | Receipt {
  const notices = history.filter((entry) => entry.type === 'notice');
  if (notices.length < 3) return { type: 'notice', source: 'verify', text };
  return { type: 'receipt', verified: false, reason: `Still to do: ${text}` };
}
