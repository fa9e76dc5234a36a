/** Clocks and local time. Emscripten's count whole milliseconds, know only the browser's zone, and call UTC "UTC+0000". */
import { encode } from '../../../kernel/bytes.ts';
import type { SystemCalls } from './calls.ts';
import type { System } from './system.ts';
import { isSummer, seasonsOf, UTC, zoneNamed, type Zone } from '../../zones.ts';

const DAY_SECONDS = 86_400;
const MAX_NAME_BYTES = 16;
const [REAL_CLOCK, STEADY_CLOCK] = [0, 1];
/** In nanoseconds. The first is about the least that `time.time()` can show. */
const [REAL_TICK, TICK, MAX_LEAD] = [250n, 10n, 1_000_000_000n];

let origin = performance.timeOrigin;

/** `Date.now()` with a fraction. The finer clock stands still while the computer sleeps, so it is put right. */
function realTime(): number {
  const [coarse, fine] = [Date.now(), performance.now()];
  if (Math.abs(origin + fine - coarse) > 2) origin = Date.now() - performance.now();
  return origin + fine;
}

export function timeCalls(system: System): SystemCalls<'time'> {
  const { memory, job, scheduler, interpreter, explain } = system;
  /** Where the C library keeps what it knows of the zone. It asks only once, though `time.tzset` changes that. */
  let variables: number[] = [];
  let described: Zone | undefined;
  const readings: bigint[] = [];

  function zone(): Zone {
    try {
      return zoneNamed(job.env.TZ);
    } catch {
      explain(`TZ=${job.env.TZ} is not a name such as Europe/Paris, so local time is UTC.`);
      return UTC;
    }
  }

  function describeZone(): void {
    const [westAt = 0, daylightAt = 0, ...nameAts] = variables;
    described = zone();
    const [winter, summer] = seasonsOf(described, new Date().getFullYear());
    memory.setInt(westAt, -described.offset(winter));
    memory.setInt(daylightAt, Number(described.offset(winter) !== described.offset(summer)));
    for (const [index, at] of nameAts.entries())
      memory.put(at, [...encode(described.name(index ? summer : winter)).subarray(0, MAX_NAME_BYTES), 0]);
  }

  /** Fills a `struct tm`. */
  function localTime(time: number, into: number): void {
    if (described && described !== zone()) describeZone();
    const offset = zone().offset(time);
    const date = new Date((time + offset) * 1000);
    const year = date.getUTCFullYear();
    const dayOfYear = Math.floor((date.getTime() - new Date(0).setUTCFullYear(year)) / 1000 / DAY_SECONDS);
    const clock = [date.getUTCSeconds(), date.getUTCMinutes(), date.getUTCHours()];
    const calendar = [date.getUTCDate(), date.getUTCMonth(), year - 1900, date.getUTCDay(), dayOfYear];
    [...clock, ...calendar, Number(isSummer(zone(), time)), offset].forEach((value, index) =>
      memory.setInt(into + 4 * index, value),
    );
  }

  return {
    clock_time_get(clock, _precision, into) {
      const milliseconds =
        clock === REAL_CLOCK ? realTime() : clock === STEADY_CLOCK ? performance.now() : scheduler.busyTime;
      const now = BigInt(Math.round(milliseconds * 1000)) * 1000n;
      // The browser rounds its clocks, and programs divide by the difference of two readings.
      const soonest = (readings[clock] ?? 0n) + (clock === REAL_CLOCK ? REAL_TICK : TICK);
      readings[clock] = now < soonest && soonest - now < MAX_LEAD ? soonest : now;
      memory.view.setBigInt64(into >>> 0, readings[clock], true);
    },
    // C code sleeps by reading this clock over and over, as SQLite does until another thread has let go of a database.
    emscripten_get_now() {
      const { c } = interpreter;
      const state = c.PyGILState_GetThisThreadState();
      if (!state || c.PyThreadState_GetUnchecked()) return performance.now();
      return scheduler.pause(1, () => {
        // A callback into Python gets the state that was last in use, which has to be this thread's again.
        c.PyEval_RestoreThread(state);
        c.PyEval_SaveThread();
        return performance.now();
      });
    },
    _tzset_js(...addresses) {
      variables = addresses;
      describeZone();
    },
    _localtime_js: (time, into) => localTime(Number(time), into),
    _mktime_js(at) {
      const field = (index: number): number => memory.int(at + 4 * index);
      const year = field(5) + 1900;
      const wall =
        new Date(0).setUTCFullYear(year, field(4), field(3)) / 1000 +
        field(2) * 3600 +
        field(1) * 60 +
        field(0);
      const moment = field(8) < 0 ? wall - zone().offset(wall) : seasonsOf(zone(), year)[field(8) ? 1 : 0];
      const time = wall - zone().offset(moment);
      localTime(time, at);
      return BigInt(time);
    },
  };
}
