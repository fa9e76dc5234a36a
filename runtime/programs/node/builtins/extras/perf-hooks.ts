import * as constants from 'unenv/node/internal/perf_hooks/constants';
import { lacking, named, outOfRange, requireFunction } from '../../errors.ts';
import type { Callback, Program } from '../../program.ts';

/** What Node reports as the least value of an empty histogram. */
const MAX_INT64 = 2n ** 63n - 1n;
const NANOSECONDS_PER_MS = 1e6;

/** Counts values to four significant digits, so that its size is bounded, as Node's is. */
class Histogram {
  count = 0;
  exceeds = 0;
  readonly #counts = new Map<number, number>();
  #lastRecorded?: number;

  get min(): number {
    return this.#values()[0] ?? Number(MAX_INT64);
  }

  get max(): number {
    return this.#values().at(-1) ?? 0;
  }

  get mean(): number {
    return this.#average((value) => value);
  }

  get stddev(): number {
    const { mean } = this;
    return Math.sqrt(this.#average((value) => (value - mean) ** 2));
  }

  get percentiles(): Map<number, number> {
    const found = new Map<number, number>();
    // Each step covers half of what is left, until the greatest value is reached.
    for (let rank = 0; this.count > 0; rank += (100 - rank) / 2) {
      found.set(rank, this.percentile(rank));
      if (found.get(rank) === this.max) break;
    }
    return found.set(100, this.max);
  }

  percentile(rank: number): number {
    let left = Math.max(1, Math.round((rank / 100) * this.count));
    return this.#values().find((value) => (left -= this.#counts.get(value) ?? 0) <= 0) ?? 0;
  }

  percentileBigInt(rank: number): bigint {
    return BigInt(this.percentile(rank));
  }

  record(value: number | bigint): void {
    if (!(value >= 1)) throw outOfRange('val', '>= 1 && <= 9007199254740991', value);
    this.#add(Math.round(Number(Number(value).toPrecision(4))), 1);
  }

  recordDelta(): void {
    const now = performance.now();
    if (this.#lastRecorded !== undefined)
      this.record(Math.max(1, (now - this.#lastRecorded) * NANOSECONDS_PER_MS));
    this.#lastRecorded = now;
  }

  add(other: Histogram): void {
    for (const [value, times] of other.#counts) this.#add(value, times);
  }

  reset(): void {
    this.#counts.clear();
    this.count = 0;
  }

  toJSON(): object {
    const { count, min, max, mean, exceeds, stddev, percentiles } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(percentiles) };
  }

  #add(value: number, times: number): void {
    this.#counts.set(value, (this.#counts.get(value) ?? 0) + times);
    this.count += times;
  }

  #values(): number[] {
    return [...this.#counts.keys()].sort((a, b) => a - b);
  }

  #average(of: (value: number) => number): number {
    return [...this.#counts].reduce((sum, [value, times]) => sum + of(value) * times, 0) / this.count;
  }
}

for (const name of ['count', 'min', 'max', 'exceeds'] as const) {
  Object.defineProperty(Histogram.prototype, `${name}BigInt`, {
    get(this: Histogram) {
      return name === 'min' && this.count === 0 ? MAX_INT64 : BigInt(this[name]);
    },
  });
}

interface Utilization {
  idle: number;
  active: number;
  utilization: number;
}

function timerify(timed: unknown, { histogram }: { histogram?: Histogram } = {}): Callback {
  requireFunction('fn', timed);
  return function timerified(this: unknown, ...args) {
    const start = performance.now();
    const record = (): void =>
      histogram?.record(Math.max(1, (performance.now() - start) * NANOSECONDS_PER_MS));
    const result: unknown = new.target ? Reflect.construct(timed, args) : timed.apply(this, args);
    if (result instanceof Promise) return result.finally(record);
    record();
    return result;
  };
}

export function createPerfHooks(program: Program): object {
  const timers = program.builtin<typeof import('node:timers')>('internal/timers');

  function monitorEventLoopDelay({ resolution = 10 } = {}): Histogram {
    const histogram = new Histogram();
    let interval: NodeJS.Timeout | undefined;
    const switchTo = (on: boolean): boolean => {
      if (on === (interval !== undefined)) return false;
      timers.clearInterval(interval);
      interval = on ? timers.setInterval(() => histogram.recordDelta(), resolution).unref() : undefined;
      return true;
    };
    const disable = (): boolean => switchTo(false);
    return Object.assign(histogram, { enable: () => switchTo(true), disable, [Symbol.dispose]: disable });
  }

  function eventLoopUtilization(later?: Utilization, earlier?: Utilization): Utilization {
    const now = {
      idle: program.loop.idleMs,
      active: (program.process as unknown as NodeJS.Process).uptime() * 1000 - program.loop.idleMs,
    };
    const [to, from] = later && earlier ? [later, earlier] : [now, later];
    const [idle, active] = [to.idle - (from?.idle ?? 0), to.active - (from?.active ?? 0)];
    return { idle, active, utilization: active / (idle + active) };
  }

  // The browser lets no script add a timeline entry for a function or a resource.
  Object.assign(globalThis.performance, { eventLoopUtilization, timerify, markResourceTiming() {} });
  named({ RecordableHistogram: Histogram });
  return {
    ...lacking('perf_hooks', 'PerformanceObserverEntryList PerformanceResourceTiming'),
    eventLoopUtilization,
    ...{ PerformanceObserver, PerformanceEntry, PerformanceMark, PerformanceMeasure },
    ...{ performance: globalThis.performance, Performance: globalThis.performance.constructor },
    ...{ constants: { ...constants }, monitorEventLoopDelay, timerify },
    createHistogram: () => new Histogram(),
  };
}
