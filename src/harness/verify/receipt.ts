import type { Draft, Entry, EntryOf, History } from '../log/entry';
import { allOf, isStep, since } from '../log/tree';
import type { Pieces } from '../pieces';
import { runsExactly } from '../policy';
import { canAffectTests, isTestFile } from './file-kinds';
import type { TestSetup } from './test-setup';

const MAX_SEND_BACKS = 2;

/** After a change to code, "done" needs a real passing run of the project's tests, later than that change. */
export function requireReceipt(testSetup: () => Promise<TestSetup>): Pieces['verify'] {
  return async (history) => {
    const work = since(history, (entry) => entry.type === 'receipt' || isDone(entry));
    const changed = allOf(work, 'checkpoint').flatMap((entry) =>
      entry.by === 'agent' ? codeChangedBy(entry) : [],
    );
    if (changed.length === 0) return undefined;

    const { tests, script } = await testSetup();
    const changedTests = [...new Set(changed.filter(isTestFile)), ...(script ? ['package.json'] : [])];
    const unverified = (reason: string): Draft<'receipt'> => ({
      type: 'receipt',
      verified: false,
      reason,
      changedTests,
    });
    // Sending the model back would only make it loop.
    if (!tests.runnable) return unverified(tests.reason);

    const { command } = tests;
    const testRun = lastTestRun(work, command);
    const problem = testRun
      ? faultOf(testRun, work, script !== undefined)
      : 'has not been run since the code changed';
    if (!problem && script === 'rewritten') {
      return {
        ...unverified(`\`${command}\` passed, but only after the agent rewrote the test script.`),
        command,
      };
    }
    if (testRun && !problem) {
      const { callId, details } = testRun;
      const reason = `\`${command}\` passed after the last change${script ? ', with a test script that the agent wrote' : ''}.`;
      return { type: 'receipt', verified: true, reason, command, callId, tests: details.tests, changedTests };
    }

    const reason = `\`${command}\` ${problem}.`;
    if (wasRefused(work, command)) return { ...unverified(`${reason} Running it was denied.`), command };
    if (sendBacksIn(work) >= MAX_SEND_BACKS) return { ...unverified(reason), command };
    const text = `Not done yet: ${reason} Run exactly that command, with no pipe or fallback, and fix what fails.`;
    return { type: 'notice', source: 'verify', text };
  };
}

function isDone(entry: Entry): boolean {
  return entry.type === 'stop' && entry.reason === 'done';
}

function codeChangedBy({ changes }: EntryOf<'checkpoint'>): string[] {
  return changes
    .filter(({ path, record }) => record?.kind !== 'folder' && canAffectTests(path))
    .map(({ path }) => path);
}

function lastTestRun(work: History, command: string): EntryOf<'result'> | undefined {
  return allOf(work, 'result').findLast(
    ({ details }) => details.command && runsExactly(details.command, command),
  );
}

function faultOf(testRun: EntryOf<'result'>, work: History, scriptChanged: boolean): string | undefined {
  const end = work.indexOf(testRun);
  const start = work.slice(0, end).findLastIndex(isStep);
  // What the tests themselves wrote, such as coverage, lies before their result and does not count.
  const stale = work.some(
    (entry, index) =>
      entry.type === 'checkpoint' &&
      index > (entry.by === 'user' ? start : end) &&
      codeChangedBy(entry).length > 0,
  );
  const { exitCode, tests } = testRun.details;
  if (stale) return 'has not been run since the last change';
  if (exitCode !== 0 || (tests && tests.failed > 0)) return 'failed when it was last run';
  if (tests ? tests.passed === 0 : scriptChanged) return 'ran no tests';
  return undefined;
}

/** The last thing that the model tried was to run the tests, and it was not allowed to. */
function wasRefused(work: History, command: string): boolean {
  const last = allOf(work, 'result').at(-1);
  const call = work
    .filter(isStep)
    .flatMap(({ calls }) => calls)
    .findLast(({ id }) => id === last?.callId);
  return (
    last?.status === 'denied' && (last.tool === 'run_tests' || (call?.arguments.includes(command) ?? false))
  );
}

function sendBacksIn(work: History): number {
  const thisRun = since(work, ({ type }) => type === 'stop');
  return allOf(thisRun, 'notice').filter(({ source }) => source === 'verify').length;
}
