// Distrusts every change to package.json, honest ones included.
import type { History, Host, Receipt } from 'tabwright';

/** Asked when the model says that it is done. */
export async function verify(history: History, host: Host): Promise<Receipt> {
  if (!passedSinceLastChange(history))
    return { type: 'receipt', verified: false, reason: 'No passing run.' };

  const paths = history
    .filter((entry) => entry.type === 'checkpoint')
    .filter((checkpoint) => checkpoint.by === 'agent')
    .flatMap((checkpoint) => checkpoint.changes.map(({ path }) => path));
  const file = paths.find((path) => /^(test\/|package\.json$)/.test(path));
  if (file) {
    const reason = `The agent changed ${file}.`;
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
