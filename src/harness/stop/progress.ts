import { counted, listOf } from '../../../common/words';
import { clamp } from '../context/clamp';
import type { History } from '../log/entry';
import { allOf, isStep, since, taskOf } from '../log/tree';

/** What has been done for the task so far. It is read from the log, as a spent budget pays for no more calls. */
export function progressOf(history: History): string | undefined {
  const task = taskOf(history);
  const work = since(history, (entry) => entry === task);
  const steps = work.filter(isStep);
  if (steps.length === 0) return undefined;

  const results = allOf(work, 'result');
  const changed = allOf(work, 'checkpoint')
    .flatMap(({ by, changes }) => (by === 'agent' ? changes : []))
    .flatMap(({ path, record }) => (record?.kind === 'folder' ? [] : [path]));
  const tests = results.findLast(({ details }) => details.tests)?.details.tests;
  const lastWords = steps.findLast(({ text }) => text.trim() !== '')?.text.trim();

  return [
    `${counted(steps.length, 'step')} and ${counted(results.length, 'tool call')} so far.`,
    changed.length > 0 ? `Changed: ${listOf([...new Set(changed)])}.` : 'No file was changed.',
    tests && `Last test run: ${tests.passed} passed, ${tests.failed} failed.`,
    lastWords && `The model last said: ${clamp(lastWords, 400)}`,
  ]
    .filter(Boolean)
    .join(' ');
}
