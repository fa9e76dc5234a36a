import { messageOf } from '../../../common/errors';
import { ModelError } from '../../model/model';
import type { Draft } from '../log/entry';
import { settingsOf } from '../log/tree';
import type { Run } from '../run';
import { outOfTime } from './limits';

/** An abort reason that says how the run should be recorded as ending. */
export class Halt extends Error {
  constructor(readonly ending: Draft<'stop'>) {
    super(ending.message);
  }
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
