import type { History } from '../log/entry';
import { isStep } from '../log/tree';
import { totalOf } from '../tokens';

/** Some servers leave cached tokens out of their count, so a low figure is believed only so far. */
const MIN_RATIO = 0.85;
const MAX_RATIO = 3;

/** Corrects an estimate by the server's own count of the last request. Only what was added since is a guess. */
export function calibrate(estimate: number, history: History): number {
  const last = lastCount(history);
  if (!last) return estimate;
  const ratio = countedPerEstimated(history);
  const added = estimate - last.estimated;
  const counted = added < 0 ? estimate * ratio : last.counted + added * Math.max(ratio, 1);
  return Math.ceil(Math.max(counted, estimate * MIN_RATIO));
}

export function countedPerEstimated(history: History): number {
  const last = lastCount(history);
  return last ? Math.min(Math.max(last.counted / last.estimated, MIN_RATIO), MAX_RATIO) : 1;
}

function lastCount(history: History): { counted: number; estimated: number } | undefined {
  const reply = history.findLast(isStep);
  const request = reply && history.findLast(({ id }) => id === reply.request);
  if (!reply || reply.usage.estimated || request?.type !== 'request') return undefined;
  return { counted: reply.usage.input, estimated: totalOf(request.tokens) };
}
