import { test } from '@playwright/test';

export const ROUNDS = Number(process.env.ROUNDS ?? 5);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const rounded = (value) => value.toFixed(value < 20 ? 1 : 0);

/** A median with its range. */
export const spread = (times) =>
  `${rounded(median(times))} ms (${rounded(Math.min(...times))} to ${rounded(Math.max(...times))})`;

export const ratio = (times, others) => median(times) / median(others);

/** Runs each contestant in turn, so that all meet the same load. The first round only warms up. */
export async function takeTurns(contestants, rounds = ROUNDS) {
  const results = Object.fromEntries(Object.keys(contestants).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, run] of Object.entries(contestants)) {
      const result = await run();
      if (round > 0) results[name].push(result);
    }
  }
  return results;
}

/** Adds a row to the closing table. A miss is shown as one, and fails nothing. */
export function report(measure, measured, target?: { value: number; atMost?: number; unit?: string }) {
  const { value, atMost, unit = '×' } = target ?? {};
  const figure = value === undefined ? '' : `${Number(value.toPrecision(3))}${unit}`;
  const verdict = atMost === undefined ? ['', ''] : [`${atMost}${unit}`, value <= atMost ? 'met' : 'MISSED'];
  test
    .info()
    .annotations.push({ type: 'row', description: [measure, measured, figure, ...verdict].join(' | ') });
}
