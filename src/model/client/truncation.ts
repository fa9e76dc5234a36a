import { itemsOf } from '../body';
import type { WireBody } from '../model';
import { estimateRequest, fewestTokens } from '../body-tokens';

/** No server truncates below this, so a smaller count is a placeholder. */
const SMALLEST_WINDOW = 1024;

export const nextPowerOfTwo = (count: number): number => 2 ** Math.ceil(Math.log2(count));

/** Notices a server that drops part of a request without saying so, from the token counts that it reports. */
export class TruncationWatch {
  private previous: { body: WireBody; read: number } | undefined;

  /** `window` is given for a server that is known to do this, once it has told its window. */
  wasTruncated(body: WireBody, read: number, window: number | undefined): boolean {
    const before = this.previous && isStartOf(this.previous.body, body) ? this.previous : undefined;
    // The server counted the start of this request last time, so only what was added needs a guess.
    const expect = (measure: typeof estimateRequest): number =>
      measure(body) + (before ? before.read - measure(before.body) : 0);
    const likely = window ? expect(estimateRequest) : 0;
    const truncated = window
      ? likely > window || read >= window * 0.99 || (likely > window * 0.7 && read < expect(fewestTokens))
      : looksCapped(body, read, before?.read);
    this.previous = truncated ? undefined : { body, read };
    return truncated;
  }
}

function isStartOf(earlier: WireBody, later: WireBody): boolean {
  const items = itemsOf(later);
  return itemsOf(earlier).every((item, index) => item === items[index]);
}

/** For any other server, where a false alarm would cost a compaction, the count must be plainly wrong. */
function looksCapped(body: WireBody, read: number, readBefore = 0): boolean {
  const isUsualWindow = read > nextPowerOfTwo(read) * 0.99;
  const isSuspect = read >= SMALLEST_WINDOW && (isUsualWindow || read < readBefore);
  if (!isSuspect || read >= estimateRequest(body)) return false;
  return (isUsualWindow && read <= readBefore) || read < fewestTokens(body);
}
