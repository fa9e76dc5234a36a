const LIMIT_MS = 2_000;
const ROUNDS_BETWEEN_LOOKS = 1_024;

/**
 * Called in every round of every loop; throws once the page has gone too long without a pause. Chromium runs
 * the preview and the embedded runtime in one process, so a page that spins would stall the agent's commands.
 */
export function createLoopGuard(): () => void {
  // Not a timer, which a hidden frame would get late.
  const pause = new MessageChannel();
  let rounds = 0;
  let since: number | undefined;
  pause.port1.onmessage = () => (since = undefined);

  return () => {
    if (++rounds < ROUNDS_BETWEEN_LOOKS) return;
    if (since === undefined) pause.port2.postMessage(null);
    since ??= performance.now();
    if (performance.now() - since > LIMIT_MS) {
      throw new RangeError(
        `The preview stopped a loop that ran for ${LIMIT_MS / 1000} seconds without a pause.`,
      );
    }
    rounds = 0;
  };
}
