/** Time zones, as the browser knows them. */

export interface Zone {
  /** Seconds east of UTC, at this many seconds since 1970. */
  offset(time: number): number;
  name(time: number): string;
}

export const UTC: Zone = { offset: () => 0, name: () => 'UTC' };

/** Each knows only the abbreviations that its own readers use. */
const LOCALES = ['en-US', 'en-GB', 'en-AU', 'en-IN', 'en-ZA', 'en-HK', 'ja-JP'];
const [FIRST_YEAR, LAST_YEAR] = [1880, 2100];
/** A change that was undone within this time would be missed. */
const STEP_SECONDS = 6 * 86_400;

const zones = new Map<string | undefined, Zone>();

/** The browser's own for no name. Throws for an unknown one. */
export function zoneNamed(timeZone: string | undefined): Zone {
  if (!zones.has(timeZone)) zones.set(timeZone, isUtc(timeZone) ? UTC : fromIntl(timeZone));
  return zones.get(timeZone) as Zone;
}

/** Making a formatter takes longer than starting Python, which asks for the zone. */
function isUtc(timeZone: string | undefined): boolean {
  return timeZone === undefined
    ? [0, 6].every((month) => !new Date(2025, month).getTimezoneOffset())
    : /^(UTC0?)?$/.test(timeZone);
}

function fromIntl(timeZone: string | undefined): Zone {
  const offsets = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset', year: 'numeric' });
  const offsetAt = (time: number): string[] =>
    /GMT(\W)(\d+):(\d+):?(\d*)/.exec(offsets.format(time * 1000))?.slice(1) ?? ['+', '00', '00'];
  const names: Intl.DateTimeFormat[] = [];
  return {
    offset(time) {
      const [sign, hours, minutes, seconds = 0] = offsetAt(time);
      return (sign === '+' ? 1 : -1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
    },
    name(time) {
      for (const [index, locale] of LOCALES.entries()) {
        const format = (names[index] ??= new Intl.DateTimeFormat(locale, {
          timeZone,
          timeZoneName: 'short',
        }));
        const name = format.formatToParts(time * 1000).find(({ type }) => type === 'timeZoneName')?.value;
        if (name && /^[A-Z]+$/.test(name)) return name;
      }
      const [sign, hours, minutes] = offsetAt(time);
      return `${sign === '+' ? '+' : '-'}${hours}${minutes === '00' ? '' : minutes}`;
    },
  };
}

/** A moment of standard time, and one of daylight saving time if there is any. */
export function seasonsOf(zone: Zone, year: number): [number, number] {
  const [january = 0, july = 0] = [0, 6].map((month) => Date.UTC(year, month) / 1000);
  return zone.offset(january) <= zone.offset(july) ? [january, july] : [july, january];
}

export function isSummer(zone: Zone, time: number): boolean {
  return zone.offset(time) > zone.offset(seasonsOf(zone, new Date(time * 1000).getUTCFullYear())[0]);
}

/** The zone's first state and each change to it, a line each: when, the offset, 1 in summer, and the name. */
export function historyOf(zone: Zone): string {
  const [start = 0, end = 0] = [FIRST_YEAR, LAST_YEAR + 1].map((year) => Date.UTC(year, 0) / 1000);
  const changes = [start];
  for (let time = start, offset = zone.offset(start); time < end; time += STEP_SECONDS) {
    let after = time + STEP_SECONDS;
    if (zone.offset(after) === offset) continue;
    for (let before = time; after - before > 1;) {
      const middle = Math.floor((before + after) / 2);
      if (zone.offset(middle) === offset) before = middle;
      else after = middle;
    }
    changes.push(after);
    offset = zone.offset(after);
    time = after - STEP_SECONDS;
  }
  // A zone that last changed long ago goes by today's name.
  const nameOf = (time: number): string =>
    zone.name(time === changes.at(-1) ? Math.max(time, Date.now() / 1000) : time);
  return changes
    .map((time) => `${time} ${zone.offset(time)} ${Number(isSummer(zone, time))} ${nameOf(time)}`)
    .join('\n');
}
