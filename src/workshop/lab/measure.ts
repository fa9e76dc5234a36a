import type { History } from '../../harness/log/entry';
import { allOf, isStep, lastOf } from '../../harness/log/tree';
import type { Prices } from '../../harness/trace/cost';
import { spansOf } from '../../harness/trace/spans';
import { totalsOf } from '../../harness/trace/totals';
import type { Trial } from './records';

type Figures = Omit<Trial, 'task' | 'side' | 'repeat' | 'session' | 'passed' | 'failures'>;

/** Reads a run's figures from its log. What its subagents spent counts too. */
export function measure(run: History, subagents: History[], prices: Prices): Figures {
  const logs = [run, ...subagents];
  const spans = logs.flatMap((history) => spansOf({ id: '', history, subagents: [] }));
  const { input, output, estimated, cost } = totalsOf(spans, prices);

  const entries = logs.flat();
  const steps = entries.filter(isStep);
  const wasted = new Set(
    allOf(entries, 'result')
      .filter(({ status, text }) => status === 'error' && text.startsWith('There is no tool named'))
      .map(({ callId }) => callId),
  );
  const wastedSteps = steps.filter(
    ({ calls }) => calls.length > 0 && calls.every(({ id }) => wasted.has(id)),
  );

  const stop = lastOf(run, 'stop');
  const started = allOf(run, 'request')[0]?.time;
  return {
    ending: stop?.reason ?? 'interrupted',
    steps: steps.length,
    tokens: input + output,
    estimated,
    cost,
    ms: stop && started ? stop.time - started : 0,
    wastedCalls: wasted.size,
    wastedTokens: wastedSteps.reduce((sum, { usage }) => sum + usage.input + usage.output, 0),
  };
}
