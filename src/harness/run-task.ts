import { ModelError } from '../model/model';
import { messageOf } from '../../common/errors';
import type { Draft } from './log/entry';
import { isStep, settingsOf, taskOf } from './log/tree';
import { runLoop } from './loop';
import { runPlan } from './plan/run-plan';
import { answerOpenCalls } from './recover';
import type { Run } from './run';
import { outOfTime } from './stop/limits';
import { progressOf } from './stop/progress';

/** An abort reason that says how the run should be recorded as ending. */
export class Halt extends Error {
  constructor(readonly ending: Draft<'stop'>) {
    super(ending.message);
  }
}

/** Works on the log's newest request from wherever it stands. It never throws: a failure is one more ending. */
export async function runTask(run: Run): Promise<Draft<'stop'>> {
  const { log } = run;
  answerOpenCalls(log);
  askToGoOn(run);

  const work = taskOf(log.history)?.plan ? runPlan(run) : runLoop(run);
  const ending = await work.catch((error) => endingOf(error, run.signal));
  answerOpenCalls(log);
  return ending.reason === 'done' ? ending : { ...ending, summary: progressOf(log.history) };
}

/** The time budget has to end a run in the middle of a step, so it works through the run's own Stop. */
export async function withTimeLimit<Result>(
  run: Run,
  abort: (halt: Halt) => void,
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  const { maxSeconds } = settingsOf(run.log.history);
  if (!maxSeconds) return work(run);
  const cancel = run.meter.afterWorking(maxSeconds, () => abort(new Halt(outOfTime(maxSeconds))));
  return work(run).finally(cancel);
}

export function endingOf(error: unknown, signal: AbortSignal): Draft<'stop'> {
  if (signal.reason instanceof Halt) return signal.reason.ending;
  if (signal.aborted) return { type: 'stop', reason: 'stopped', message: 'Stopped by the user.' };
  const fix = error instanceof ModelError ? error.fix : undefined;
  return { type: 'stop', reason: 'error', message: messageOf(error), fix };
}

/** Many servers refuse a request that ends with the model's own words. */
function askToGoOn({ log }: Run): void {
  const last = log.history.findLast(
    (entry) => isStep(entry) || entry.type === 'user' || entry.type === 'notice',
  );
  if (last?.type === 'assistant' && last.calls.length === 0) {
    log.append({ type: 'notice', source: 'continue', text: 'The user asks you to continue.' });
  }
}
