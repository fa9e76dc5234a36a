/** A browser has one time zone, and Node takes its own from `TZ`. This puts `Date` and `Intl` in that one. */
import { zoneNamed } from '../../zones.ts';

export type SetTimeZone = (name: string | undefined) => void;
type Method = (this: Date, ...args: unknown[]) => unknown;

const DAY = 86_400_000;
const MAX_TIME = 8.64e15;
const FIELDS = ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'];
/** An ISO date without a time is in UTC. */
const HAS_ZONE =
  /^([-+]\d\d)?\d{4}(-\d\d){0,2}$|(\b|\d)(Z|UTC?|GMT|[ECMP][SD]T)\b|:\d\d(\.\d+)?\s*([AP]M\s*)?[-+]\d/i;

/** Changes nothing until a zone other than the browser's is asked for. The realm undoes it after the process. */
export function create(): SetTimeZone {
  const { DateTimeFormat } = Intl;
  const browsers = new DateTimeFormat().resolvedOptions().timeZone;
  let [current, isInstalled] = [browsers, false];
  return (name = browsers) => {
    try {
      current = new DateTimeFormat('en-US', { timeZone: name.replace(/^:/, '') }).resolvedOptions().timeZone;
    } catch {
      // As in Node.
      current = 'UTC';
    }
    if (isInstalled || current === browsers) return;
    isInstalled = true;
    moveDates(() => current);
    moveFormats(() => current);
  };
}

function moveDates(timeZone: () => string): void {
  const Plain = Date;
  const { getTime, setTime } = Plain.prototype;
  const methods = Plain.prototype as unknown as Record<string, Method>;
  const offsetAt = (time: number): number =>
    Math.abs(time) <= MAX_TIME ? zoneNamed(timeZone()).offset(time / 1000) * 1000 : NaN;
  /** A date whose UTC fields read as the zone's clocks do. */
  const clockOf = (date: Date): Date => new Plain(getTime.call(date) + offsetAt(getTime.call(date)));

  /** A reading that the clocks skip or repeat goes by the offset from before they changed. */
  function timeOf(clock: number): number {
    const offsets = [offsetAt(clock - DAY), offsetAt(clock + DAY)] as const;
    return clock - (offsets.find((offset) => offsetAt(clock - offset) === offset) ?? offsets[0]);
  }

  const parsePlainly = Plain.parse;
  function parse(given: unknown): number {
    const [text, time] = [String(given), parsePlainly(given as string)];
    if (Number.isNaN(time) || HAS_ZONE.test(text)) return time;
    return timeOf(parsePlainly(text + (/\dT\d/i.test(text) ? 'Z' : ' UTC')));
  }

  function describe(date: Date): string[] {
    const [, weekday, day, month, year, clock] =
      /^(\w+), (\d+) (\w+) (\S+) (\S+)/.exec(clockOf(date).toUTCString()) ?? [];
    if (!weekday) return ['Invalid Date'];
    const offset = offsetAt(getTime.call(date));
    const digits = new Plain(Math.abs(offset)).toISOString().slice(11, 16).replace(':', '');
    const name = new Intl.DateTimeFormat('en-US', { timeZone: timeZone(), timeZoneName: 'long' })
      .formatToParts(date)
      .find(({ type }) => type === 'timeZoneName')?.value;
    return [`${weekday} ${month} ${day} ${year}`, `${clock} GMT${offset < 0 ? '-' : '+'}${digits} (${name})`];
  }

  for (const field of [...FIELDS, 'Day']) {
    const [get, set] = [methods[`getUTC${field}`] as Method, methods[`setUTC${field}`]];
    methods[`get${field}`] = function () {
      return get.call(clockOf(this));
    };
    if (!set) continue;
    methods[`set${field}`] = function (...args) {
      return setTime.call(this, timeOf(set.apply(clockOf(this), args) as number));
    };
  }
  Plain.parse = parse;
  Plain.prototype.constructor = globalThis.Date = new Proxy(Plain, {
    apply: () => new Plain().toString(),
    construct(_, args: unknown[], kind) {
      if (args.length > 1) args = [timeOf(Plain.UTC(...(args as [number, number])))];
      else if (typeof args[0] === 'string') args = [parse(args[0])];
      return Reflect.construct(Plain, args, kind) as Date;
    },
  });
  const derived: Record<string, Method> = {
    getTimezoneOffset() {
      return Math.trunc(-offsetAt(getTime.call(this)) / 60_000) + 0;
    },
    getYear() {
      return this.getFullYear() - 1900;
    },
    toString(this: Date) {
      return describe(this).join(' ');
    },
    toDateString() {
      return describe(this)[0];
    },
    toTimeString() {
      return describe(this).at(-1);
    },
  };
  Object.assign(methods, derived);
}

function moveFormats(timeZone: () => string): void {
  const zoned = ([locales, options]: unknown[]): unknown[] => {
    const given = options as Intl.DateTimeFormatOptions | undefined;
    return [locales, { ...given, timeZone: given?.timeZone ?? timeZone() }];
  };
  const inZone = <Target extends object>(target: Target): Target =>
    new Proxy(target, {
      apply: (plain, self, args) => Reflect.apply(plain as Method, self, zoned(args)),
      construct: (plain, args, kind) => Reflect.construct(plain as Method, zoned(args), kind) as object,
    });
  Intl.DateTimeFormat = inZone(Intl.DateTimeFormat);
  for (const name of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'] as const)
    Date.prototype[name] = inZone(Date.prototype[name]);
}
