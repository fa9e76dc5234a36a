import type { WireBody } from './model';
import { estimateRequest, fewestTokens } from './tokens';

/** No server truncates below this, so a smaller count is a placeholder. */
const SMALLEST_WINDOW = 1024;

/** Notices a server that drops part of a request without saying so, from the token counts that it reports. */
export class TruncationWatch {
  private previous: { estimate: number; read: number } | undefined;

  /** `isExact`: this server is known to count every token that the model read. */
  wasTruncated(body: WireBody, read: number, isExact: boolean): boolean {
    const estimate = estimateRequest(body);
    const { previous } = this;
    this.previous = { estimate, read };
    if (read >= estimate * 0.75) return false;
    const shrank = previous !== undefined && estimate > previous.estimate && read < previous.read;
    const fillsUsualWindow = read >= SMALLEST_WINDOW && read > nextPowerOfTwo(read) * 0.99;
    const isSuspect = isExact || fillsUsualWindow || (shrank && read >= SMALLEST_WINDOW);
    return isSuspect && read < fewestTokens(body);
  }
}

export const nextPowerOfTwo = (count: number): number => 2 ** Math.ceil(Math.log2(count));
