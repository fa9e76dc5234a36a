import type { History } from '../log/entry';
import { isStep } from '../log/tree';
import { totalOf } from '../tokens';

/** Some servers leave cached tokens out of their count, so a low figure is believed only so far. */
const LEAST_RATIO = 0.75;
const MOST_RATIO = 3;

/** Corrects an estimate by the server's own count of the last request. Only what was added since is a guess. */
export function calibrate(estimate: number, history: History): number {
  const reply = history.findLast(isStep);
  const request = reply && history.findLast(({ id }) => id === reply.request);
  if (!reply || reply.usage.estimated || request?.type !== 'request') return estimate;

  const estimatedThen = totalOf(request.tokens);
  const ratio = Math.min(Math.max(reply.usage.input / estimatedThen, LEAST_RATIO), MOST_RATIO);
  const added = estimate - estimatedThen;
  const counted = added < 0 ? estimate * ratio : reply.usage.input + added * Math.max(ratio, 1);
  return Math.ceil(Math.max(counted, estimate * LEAST_RATIO));
}
