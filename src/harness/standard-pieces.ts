import { clamp } from './context/clamp';
import { compactWhenFull } from './context/compact';
import { curatedContext } from './context/curated';
import { digestLongResults, distilAnswer } from './context/digest';
import { fullContext } from './context/full';
import { taskOf } from './log/tree';
import type { Pieces } from './pieces';
import type { Policy } from './policy/policy';
import { computedPrompt } from './prompt/prompt';
import type { Run } from './run';
import type { Settings } from './settings';
import { stopEarly } from './stop/stop';
import { requireReceipt } from './verify/receipt';
import { testFactsOf } from './verify/test-setup';

/** The product's own set of pieces, for one run. Any other set makes another agent out of the same loop. */
export function standardPieces(run: Omit<Run, 'pieces'>, policy: Policy, settings: () => Settings): Pieces {
  const { log, model, callModel, workspace } = run;
  const { context, curatedBudget, compaction, verify } = settings();

  const pieces: Pieces = {
    prompt: computedPrompt(run, settings),
    context: fullContext(log.readBlob),
    compact: (history, pressure) =>
      compaction || pressure.force === 'manual'
        ? compactWhenFull(model, callModel, log.readBlob)(history, pressure)
        : undefined,
    policy,
    clamp: ({ text }, limit) => clamp(text, limit),
    stop: stopEarly(settings, callModel, log),
    verify: verify ? requireReceipt(testFactsOf(log, workspace)) : () => undefined,
  };
  if (context === 'full') return pieces;

  return {
    ...pieces,
    context: curatedContext(log.readBlob, curatedBudget),
    compact: () => undefined,
    clamp: digestLongResults(model, callModel, () => taskOf(log.history)?.text ?? ''),
    distil: (history) => distilAnswer(callModel, history),
  };
}
