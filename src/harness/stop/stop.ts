import type { CallModel } from '../call-model';
import type { Log } from '../log/log';
import { since, taskOf } from '../log/tree';
import type { Pieces } from '../pieces';
import type { Settings } from '../settings';
import { drifting } from './drift';
import { overLimit } from './limits';
import { looping, neverFinishing } from './looping';

/** The reasons to stop early, cheapest first. */
export function stopEarly(settings: () => Settings, callModel: CallModel, log: Log): Pieces['stop'] {
  return async (history, spent) => {
    const { loopGuard, driftGuard, ...limits } = settings();
    const thisRun = since(history, ({ type }) => type === 'stop');
    return (
      overLimit(spent, limits) ??
      neverFinishing(thisRun) ??
      (loopGuard ? looping(thisRun) : undefined) ??
      (driftGuard ? await drifting(callModel, taskOf(history)?.text ?? '', thisRun, log) : undefined)
    );
  };
}
