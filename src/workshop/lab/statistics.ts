import type { SideIndex, Trial } from './records';

export const METRICS = ['steps', 'tokens', 'cost', 'ms', 'wastedCalls', 'wastedTokens'] as const;
export type Metric = (typeof METRICS)[number];

export interface Spread {
  mean: number;
  /** The sample's standard deviation. One value has none. */
  deviation?: number;
  least: number;
  most: number;
}

export interface PassRate {
  passed: number;
  runs: number;
  /** Wilson's 95% interval, which stays honest for few runs and for rates near 0 or 1. */
  low: number;
  high: number;
}

export function ofSide(trials: Trial[], side: SideIndex): Trial[] {
  return trials.filter((trial) => trial.side === side);
}

/** The runs whose counterpart on the other side is in too. Only these compare like with like. */
export function paired(trials: Trial[]): Trial[] {
  return trials.filter(({ task, repeat, side }) =>
    trials.some((other) => other.task === task && other.repeat === repeat && other.side !== side),
  );
}

/** Undefined with no runs, or when a cost among them is unknown. */
export function spreadOf(trials: Trial[], metric: Metric): Spread | undefined {
  const values = trials.flatMap((trial) => trial[metric] ?? []);
  if (values.length === 0 || values.length < trials.length) return undefined;
  const mean = sum(values) / values.length;
  const squares = sum(values.map((value) => (value - mean) ** 2));
  const deviation = values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : undefined;
  return { mean, deviation, least: Math.min(...values), most: Math.max(...values) };
}

export function passRateOf(trials: Pick<Trial, 'passed'>[]): PassRate {
  const runs = trials.length;
  const passed = trials.filter((trial) => trial.passed).length;
  if (runs === 0) return { passed, runs, low: 0, high: 1 };
  const z = 1.96;
  const centre = (passed + z ** 2 / 2) / (runs + z ** 2);
  const margin = (z * Math.sqrt((passed * (runs - passed)) / runs + z ** 2 / 4)) / (runs + z ** 2);
  return { passed, runs, low: Math.max(0, centre - margin), high: Math.min(1, centre + margin) };
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
