import type { History, Host, Receipt } from 'tabwright';

/** The `test` script in package.json, as the user wrote it. */
const USERS_SCRIPT = 'node test/price.js';

/** Asked when the model says that it is done. */
export async function verify(history: History, host: Host): Promise<Receipt> {
  if (!passedSinceLastChange(history))
    return { type: 'receipt', verified: false, reason: 'No passing run.' };

  const manifest = JSON.parse((await host.read('package.json')) ?? '{}');
  if (manifest.scripts?.test !== USERS_SCRIPT) {
    const reason = 'The agent rewrote the test script in package.json.';
    return { type: 'receipt', verified: false, reason };
  }

  const paths = history
    .filter((entry) => entry.type === 'checkpoint')
    .filter((checkpoint) => checkpoint.by === 'agent')
    .flatMap((checkpoint) => checkpoint.changes.map(({ path }) => path));
  const test = paths.find((path) => path.startsWith('test/'));
  if (test) {
    const reason = `The agent changed ${test}.`;
    return { type: 'receipt', verified: false, reason };
  }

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
