import type { Explanation } from './explain';

/** All in milliseconds. */
export interface Patience {
  /** The waits before each new attempt. */
  waits: Record<Explanation['retry'], number[]>;
  /** A server that asks for a longer wait than this gets no retry. */
  longestWait: number;
  /** A local server may load the model, and read a long prompt, before it sends a byte. */
  beforeFirstByte: number;
  /** Ollama sends nothing while the model writes a call, and hosted models nothing while they reason. */
  betweenBytes: number;
}

export const PATIENCE: Patience = {
  waits: {
    never: [],
    once: [0],
    briefly: [400, 1200],
    patiently: [1000, 2000, 4000, 8000],
    'while-loading': Array.from({ length: 150 }, () => 2000),
  },
  longestWait: 60_000,
  beforeFirstByte: 600_000,
  betweenBytes: 300_000,
};

/** How long to wait after this many failures of this sort, or undefined to give up. */
export function waitBeforeRetry(
  { retry, retryAfter }: Explanation,
  failures: number,
  { waits, longestWait }: Patience,
): number | undefined {
  const backoff = waits[retry][failures - 1];
  if (backoff === undefined) return undefined;
  if (retryAfter !== undefined) return retryAfter <= longestWait ? retryAfter : undefined;
  // A class that shares one server should not all come back at the same instant.
  return backoff * (1 + Math.random() / 4);
}
