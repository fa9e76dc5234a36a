import type { History, Host, Receipt } from 'tabwright';

/** The `test` script in package.json, as the user wrote it. */
const USERS_SCRIPT = 'node test/price.js';

/** Asked when the model says that it is done. */
export async function verify(history: History, host: Host): Promise<Receipt> {
  if (!passedSinceLastChange(history))
    return { type: 'receipt', verified: false, reason: 'No passing run.' };

  return { type: 'receipt', verified: true, reason: 'The tests passed.' };
}

function passedSinceLastChange(history: History): boolean {
  const changed = history.findLastIndex((entry) => entry.type === 'checkpoint');
  const tests = history
    .slice(changed)
    .filter((entry) => entry.type === 'result')
    .findLast((result) => result.tool === 'run_tests');
  return tests?.status === 'ok';
}
