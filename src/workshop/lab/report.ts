import { shortened } from '../../../common/words';
import { clamp } from '../../harness/context/clamp';
import type { History } from '../../harness/log/entry';
import { allOf, isStep, lastOf } from '../../harness/log/tree';
import type { Store } from '../../store/store';
import { describeChange, targetLines } from './proposal';
import type { Round, Trial } from './records';

/** Small enough for a window of 4,000 tokens. */
const MAX_RUNS = 4;
const RUN_CHARACTERS = 1400;

/** The runs that there is something to learn from: one for each task, failures first. */
export function troubledRuns(practice: Trial[]): Trial[] {
  const troubled = [
    ...practice.filter(({ passed }) => !passed),
    ...practice.filter(({ wastedCalls }) => wastedCalls > 0),
  ];
  return troubled
    .filter((trial, at) => troubled.findIndex(({ task }) => task === trial.task) === at)
    .slice(0, MAX_RUNS);
}

/** All that the proposing model is told. It is made from practice runs alone. */
export async function reportOn({ base, practice, tried }: Round, store: Store): Promise<string> {
  const runs = await Promise.all(
    troubledRuns(practice).map(async (trial) => accountOf(trial, await store.readEntries(trial.session))),
  );
  return [
    'Below are runs in which a coding agent failed or wasted calls. Propose ONE change to its harness.',
    'The change will be tested on other tasks, so advice about these tasks alone will not help.',
    ...runs,
    '\n## What you may change',
    ...targetLines(base.settings),
    ...(tried.length > 0 ? ['\n## Tried, and not kept', ...tried.map(describeChange)] : []),
    '\nAnswer with one JSON object and nothing else: {"target": "…", "value": …, "reason": "one sentence"}',
  ].join('\n');
}

function accountOf({ task, failures }: Trial, history: History): string {
  const results = allOf(history, 'result');
  const steps = history.filter(isStep);
  const calls = steps
    .flatMap((step) => step.calls)
    .map(({ id, name, arguments: given }) => {
      const result = results.find(({ callId }) => callId === id);
      const outcome = result?.status === 'ok' ? 'ok' : brief(result?.text ?? 'no result');
      return `${name} ${brief(given)} -> ${outcome}`;
    });
  return [
    `\n## Run: ${task}`,
    `Task: ${lastOf(history, 'user')?.text}`,
    clamp(calls.join('\n'), RUN_CHARACTERS),
    `End: ${brief(lastOf(history, 'stop')?.message ?? steps.at(-1)?.text ?? '')}`,
    ...(failures.length > 0
      ? ['Failed tests:', ...failures.slice(0, 5).map((name) => `- ${brief(name)}`)]
      : []),
  ].join('\n');
}

const brief = (text: string): string => shortened(text.replace(/\s+/g, ' '), 160);
