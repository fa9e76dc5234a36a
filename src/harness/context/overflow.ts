import { ModelError } from '../../model/model';
import type { StepRequest } from '../call-model';
import type { EntryOf, History } from '../log/entry';
import { allOf, isStep, since } from '../log/tree';
import type { Run } from '../run';
import { totalOf } from '../tokens';
import { buildRequest } from './build-request';

/**
 * A smaller request to try once in place of one that failed, or else the failure. Our count of tokens is an
 * estimate, and the server has the last word.
 */
export async function shrinkAfter(failure: unknown, run: Run, tokens: number): Promise<StepRequest> {
  if (!(failure instanceof ModelError)) throw failure;
  const isGuess = failure.details.isUnexplained && isLargestYet(run.log.history, tokens);
  if (failure.kind !== 'overflow' && !isGuess) throw failure;
  const smaller = await buildRequest(run, { force: 'overflow' }).catch((error: unknown) => {
    throw isGuess && error instanceof ModelError ? failure : error;
  });
  if (smaller.tokens >= tokens) throw failure;
  return smaller;
}

/** Larger than every request that was answered since the last compaction, of which there must be one. */
function isLargestYet(history: History, tokens: number): boolean {
  const recent = since(history, ({ type }) => type === 'compaction');
  const answered = new Set(recent.filter(isStep).map(({ request }) => request));
  const isSmaller = (request: EntryOf<'request'>): boolean =>
    !answered.has(request.id) || totalOf(request.tokens) < tokens;
  return answered.size > 0 && allOf(recent, 'request').every(isSmaller);
}
