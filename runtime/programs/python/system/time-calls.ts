/** Local time. Emscripten's knows only the browser's zone, and calls even UTC "UTC+0000". */
import { encode } from '../../../kernel/bytes.ts';
import type { System, SystemCalls } from './calls.ts';

const DAY_SECONDS = 86_400;
const MAX_NAME_BYTES = 16;

interface Zone {
  /** Seconds east of UTC, at this many seconds since 1970. */
  offset(time: number): number;
  name(time: number): string;
}

const UTC: Zone = { offset: () => 0, name: () => 'UTC' };

function zoneNamed(timeZone: string | undefined): Zone {
  // Making a formatter takes longer than starting Python, which asks for the zone.
  if (
    timeZone === undefined
      ? [0, 6].every((month) => !new Date(2025, month).getTimezoneOffset())
      : /^(UTC0?)?$/.test(timeZone)
  )
    return UTC;
  const part = (timeZoneName: 'longOffset' | 'short'): Zone['name'] => {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName });
    return (time) =>
      format.formatToParts(time * 1000).find(({ type }) => type === 'timeZoneName')?.value ?? '';
  };
  const offsetText = part('longOffset');
  return {
    name: part('short'),
    offset(time) {
      const [, sign, hours = 0, minutes = 0, seconds = 0] =
        /(\W)(\d+):(\d+):?(\d*)/.exec(offsetText(time)) ?? [];
      return (sign === '+' ? 1 : -1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
    },
  };
}

const zones = new Map<string | undefined, Zone>();

export function timeCalls({ memory, job, explain }: System): SystemCalls<'time'> {
  function zone(): Zone {
    const { TZ } = job.env;
    try {
      if (!zones.has(TZ)) zones.set(TZ, zoneNamed(TZ));
    } catch {
      explain(`TZ=${TZ} is not a name such as Europe/Paris, so local time is UTC.`);
    }
    return zones.get(TZ) ?? UTC;
  }

  /** A moment of standard time, and one of daylight saving time if there is any. */
  function seasonsOf(year: number): [number, number] {
    const [january = 0, july = 0] = [0, 6].map((month) => Date.UTC(year, month) / 1000);
    return zone().offset(january) <= zone().offset(july) ? [january, july] : [july, january];
  }

  /** Fills a `struct tm`. */
  function localTime(time: number, into: number): void {
    const offset = zone().offset(time);
    const date = new Date((time + offset) * 1000);
    const year = date.getUTCFullYear();
    const dayOfYear = Math.floor((date.getTime() - new Date(0).setUTCFullYear(year)) / 1000 / DAY_SECONDS);
    const isSummer = offset > zone().offset(seasonsOf(year)[0]);
    const clock = [date.getUTCSeconds(), date.getUTCMinutes(), date.getUTCHours()];
    const calendar = [date.getUTCDate(), date.getUTCMonth(), year - 1900, date.getUTCDay(), dayOfYear];
    [...clock, ...calendar, Number(isSummer), offset].forEach((value, index) =>
      memory.setInt(into + 4 * index, value),
    );
  }

  return {
    _tzset_js(westAt, daylightAt, ...nameAts) {
      const [winter, summer] = seasonsOf(new Date().getFullYear());
      memory.setInt(westAt, -zone().offset(winter));
      memory.setInt(daylightAt, Number(zone().offset(winter) !== zone().offset(summer)));
      for (const [index, at] of nameAts.entries())
        memory.put(at, [...encode(zone().name(index ? summer : winter)).subarray(0, MAX_NAME_BYTES), 0]);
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
      const moment = field(8) < 0 ? wall - zone().offset(wall) : seasonsOf(year)[field(8) ? 1 : 0];
      const time = wall - zone().offset(moment);
      localTime(time, at);
      return BigInt(time);
    },
  };
}
