import { counted } from '../../../common/words';
import type { Draft } from '../log/entry';
import type { Spent } from '../pieces';
import type { Settings } from '../settings';

type Limits = Pick<Settings, 'maxSteps' | 'maxTokens' | 'maxCost'>;

const FIX = 'Continue to go on with a fresh allowance, or raise the limit in the harness settings.';

/** The time budget is not here: it has to end a run in the middle of a step. See `withTimeLimit`. */
export function overLimit({ steps, tokens, cost }: Spent, limits: Limits): Draft<'stop'> | undefined {
  const { maxSteps, maxTokens = Infinity, maxCost } = limits;
  if (steps >= maxSteps)
    return limitStop('steps', `The run reached its limit of ${counted(maxSteps, 'step')}.`);
  if (tokens >= maxTokens) return limitStop('tokens', `The run used ${tokens} tokens of its ${maxTokens}.`);
  if (maxCost === undefined) return undefined;
  if (cost === undefined) {
    const message = 'A cost budget is set, but the price of this model is unknown, so it cannot be kept.';
    return {
      type: 'stop',
      reason: 'cost',
      message,
      fix: 'Add the model to the price table, or clear the budget.',
    };
  }
  return cost >= maxCost
    ? limitStop('cost', `The run cost $${cost.toFixed(4)} of its $${maxCost}.`)
    : undefined;
}

export function outOfTime(seconds: number): Draft<'stop'> {
  return limitStop('time', `The run used up its ${seconds} seconds.`);
}

function limitStop(reason: Draft<'stop'>['reason'], message: string): Draft<'stop'> {
  return { type: 'stop', reason, message, fix: FIX };
}
