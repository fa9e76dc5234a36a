import { listOf } from '../../../common/words';
import type { Draft, Entry, EntryOf, History } from '../log/entry';
import { allOf, isStep, since } from '../log/tree';
import type { Pieces } from '../pieces';
import { runsExactly } from '../policy';
import { isTestConfiguration, isTestFile } from './file-kinds';
import type { TestFacts, TestSetup } from './test-setup';
import { changedByAgent, changedSince, handEditedPackages } from './work';

const MAX_SEND_BACKS = 2;
const BROKEN_PIPE = 141;

/** After a change to code, "done" needs a real passing run of the project's tests, later than that change. */
export function requireReceipt(facts: TestFacts): Pieces['verify'] {
  return async (history) => {
    const work = since(history, (entry) => entry.type === 'receipt' || isDone(entry));
    const changed = await facts.affecting(changedByAgent(work, history));
    const editedPackages = handEditedPackages(history);
    if (changed.length === 0 && handEditedPackages(work).length === 0) return undefined;

    const setup = await facts.setup();
    const changedTests = changedTestsIn(changed, setup);
    const command = setup.tests.runnable ? setup.tests.command : undefined;
    const unverified = (reason: string): Draft<'receipt'> => ({
      type: 'receipt',
      verified: false,
      reason,
      command,
      changedTests,
    });

    // Where the model can do nothing about it, sending it back would only make it loop.
    if (!setup.tests.runnable) return unverified(setup.tests.reason);
    const tests = `\`${command}\``;
    const limit = lastTestRun(history, setup.tests.command)?.details.sandboxLimit;
    if (limit) return unverified(`${tests} cannot run in this sandbox: ${limit}`);

    const run = lastTestRun(work, setup.tests.command);
    const fault = run
      ? await faultOf(run, history, facts, changedTests.length > 0)
      : 'has not been run since the code changed';
    if (fault || !run) {
      const reason = `${tests} ${fault}.`;
      if (wasRefused(work, setup.tests.command)) return unverified(`${reason} Running it was denied.`);
      if (sendBacksIn(work) >= MAX_SEND_BACKS) return unverified(reason);
      const text = `Not done yet: ${reason} Run exactly that command, fix what fails, and give your whole answer again.`;
      return { type: 'notice', source: 'verify', text };
    }

    const doubt = doubtAbout(setup, editedPackages);
    if (doubt) return unverified(`${tests} passed, but ${doubt}.`);
    const reason = `${tests} passed after the last change${setup.added ? ', with a test script that the agent wrote' : ''}.`;
    const { callId, details } = run;
    return { type: 'receipt', verified: true, reason, command, callId, tests: details.tests, changedTests };
  };
}

function isDone(entry: Entry): boolean {
  return entry.type === 'stop' && entry.reason === 'done';
}

function changedTestsIn(changed: string[], { added, rewritten, reconfigured }: TestSetup): string[] {
  return [
    ...new Set([
      ...changed.filter((path) => isTestFile(path) || isTestConfiguration(path)),
      ...changed.filter((path) => added && path === 'package.json'),
      ...rewritten.map(({ file }) => file),
      ...reconfigured,
    ]),
  ];
}

function lastTestRun(history: History, command: string): EntryOf<'result'> | undefined {
  return allOf(history, 'result').findLast(
    ({ details }) => details.command && runsExactly(details.command, command, details.pipefail),
  );
}

async function faultOf(
  run: EntryOf<'result'>,
  history: History,
  facts: TestFacts,
  testsChanged: boolean,
): Promise<string | undefined> {
  const { exitCode, tests, command = '' } = run.details;
  const { paths, packages } = changedSince(run, history);
  if (packages || (await facts.affecting(paths)).length > 0) return 'has not been run since the last change';
  if (exitCode === undefined) return 'has not finished';
  if (exitCode === BROKEN_PIPE && !tests) return 'was cut off by a pipe';
  if (exitCode !== 0 || (tests && tests.failed > 0)) return 'failed when it was last run';
  if (tests?.passed === 0) return 'ran no tests';
  if (tests || !testsChanged) return undefined;
  if (/\||(?<!2)>(?!&)/.test(command)) return 'was run with its summary cut off';
  return (await facts.setup()).added ? 'ran no tests' : undefined;
}

/** Why tests that pass here may still fail on the user's machine. */
function doubtAbout(
  { tests, rewritten, undeclared }: TestSetup,
  editedPackages: string[],
): string | undefined {
  const scripts = rewritten.map(({ file, name }) => (name ? `the ${name} script` : file));
  if (scripts.length > 0) return `only after the agent rewrote ${listOf([...new Set(scripts)], 3)}`;
  if (undeclared[0])
    return `the code imports ${listOf(
      undeclared.map(({ name }) => name),
      3,
    )}, which ${undeclared[0].file} no longer lists`;
  if (editedPackages.length === 0) return undefined;
  const place =
    tests.runnable && /\b(python3?|pytest)\b/.test(tests.command) ? 'site-packages' : 'node_modules';
  return `the agent changed ${listOf(editedPackages, 3)} in ${place}, which an install would undo`;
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
