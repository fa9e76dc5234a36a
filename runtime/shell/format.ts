import { encode, fromByte } from './text.ts';

const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  e: '\x1b',
  E: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\\': '\\',
};

/** Interprets backslashes. `echo -e` spells an octal byte `\0NNN`, and a printf format `\NNN`. */
export function unescape(text: string, style: 'echo' | 'printf'): string {
  const octal = style === 'echo' ? '0[0-7]{0,3}' : '[0-7]{1,3}';
  const escape = new RegExp(
    `\\\\(?:(${octal})|x([\\da-fA-F]{1,2})|(u[\\da-fA-F]{1,4}|U[\\da-fA-F]{1,8})|(.))`,
    'gs',
  );
  return text.replace(escape, (whole, digits?: string, hex?: string, point?: string, char: string = '') => {
    if (digits) return fromByte(parseInt(digits, 8) & 0xff);
    if (hex) return fromByte(parseInt(hex, 16));
    if (point) return String.fromCodePoint(Math.min(parseInt(point.slice(1), 16), 0x10ffff));
    return ESCAPES[char] ?? (style === 'printf' && `"'?`.includes(char) ? char : whole);
  });
}

/** One `%` conversion of printf. */
export interface Conversion {
  flags: string;
  width: number;
  precision: number | undefined;
  type: string;
}

/** Widths count bytes, as they do in bash and mawk. */
export function pad(text: string, { flags, width }: Conversion): string {
  const spaces = ' '.repeat(width === 0 ? 0 : Math.max(0, Math.abs(width) - encode(text).length));
  return flags.includes('-') || width < 0 ? text + spaces : spaces + text;
}

function signed(
  negative: boolean,
  prefix: string,
  digits: string,
  conversion: Conversion,
  zeros: boolean,
): string {
  const { flags, width } = conversion;
  const lead = (negative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '') + prefix;
  const filled = zeros && flags.includes('0') && !flags.includes('-');
  return pad(lead + (filled ? digits.padStart(width - lead.length, '0') : digits), conversion);
}

export function formatInteger(value: bigint, conversion: Conversion): string {
  const { flags, precision, type } = conversion;
  const number = 'di'.includes(type) ? value : BigInt.asUintN(64, value);
  const radix = type === 'o' ? 8 : 'xX'.includes(type) ? 16 : 10;
  const digits = (number < 0 ? -number : number).toString(radix).padStart(precision ?? 0, '0');
  const prefix = flags.includes('#') && number !== 0n && radix !== 10 ? (radix === 8 ? '0' : '0x') : '';
  const text = signed(number < 0, prefix, digits, conversion, precision === undefined);
  return type === 'X' ? text.toUpperCase() : text;
}

/** Like `toFixed`, but an exact half goes to the even digit, as in C. */
function fixed(value: number, places: number): string {
  if (value >= 1e21) return BigInt(value) + (places > 0 ? `.${'0'.repeat(places)}` : '');
  const exact = value.toFixed(100);
  const cut = exact.indexOf('.') + 1 + places;
  const truncated = exact.slice(0, cut).replace(/\.$/, '');
  return /^50*$/.test(exact.slice(cut)) && /[02468]$/.test(truncated)
    ? truncated
    : value.toFixed(Math.min(places, 100));
}

function scientific(value: number, places: number): string {
  return value.toExponential(Math.min(places, 100)).replace(/(?<=e[-+])\d$/, '0$&');
}

export function formatFloat(value: number, conversion: Conversion): string {
  const { precision = 6, type } = conversion;
  const size = Math.abs(value);
  let digits: string;
  if (!Number.isFinite(size)) digits = Number.isNaN(size) ? 'nan' : 'inf';
  else if ('fF'.includes(type)) digits = fixed(size, precision);
  else if ('eE'.includes(type)) digits = scientific(size, precision);
  else {
    const places = Math.max(precision, 1) - 1;
    const exponent = Number(scientific(size, places).split('e')[1]);
    digits = exponent < -4 || exponent > places ? scientific(size, places) : fixed(size, places - exponent);
    if (digits.includes('.') && !conversion.flags.includes('#')) digits = digits.replace(/\.?0*(?=e|$)/, '');
  }
  const text = signed(value < 0, '', digits, conversion, Number.isFinite(size));
  return 'EFG'.includes(type) ? text.toUpperCase() : text;
}

const CONVERSION = /%([-+ #0']*)(\d+|\*)?(?:\.(\d*|\*))?(?:(?:hh?|ll?|L)(?=[diouxXfg]))?(\([^)]*\)T|.|$)/gs;

/** Fills in a printf format. `star` gives the number that a `*` stands for. */
export function fillFormat(
  format: string,
  convert: (conversion: Conversion) => string,
  star: () => number,
  literal = (text: string): string => text,
): string {
  let text = '';
  let from = 0;
  for (const match of format.matchAll(CONVERSION)) {
    const [whole, flags = '', width = '0', precision, type = ''] = match;
    const number = (given: string): number => (given === '*' ? star() : Number(given));
    text += literal(format.slice(from, match.index));
    from = match.index + whole.length;
    if (type === '%') text += '%';
    else
      text += convert({
        flags,
        width: number(width),
        precision: precision === undefined ? undefined : number(precision),
        type,
      });
  }
  return text + literal(format.slice(from));
}

/** As `ls -h` and `du -h` print it: rounded up, with a decimal below ten. */
export function humanSize(bytes: number): string {
  let size = bytes;
  let unit = 0;
  for (; size >= 1024; unit++) size /= 1024;
  const tenths = Math.ceil(size * 10) / 10;
  return unit === 0
    ? String(size)
    : (tenths < 10 ? tenths.toFixed(1) : Math.ceil(size)) + ' KMGT'.charAt(unit);
}

const DAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
const COMPOSITES: Record<string, string> = {
  c: '%a %b %e %T %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  h: '%b',
  r: '%I:%M:%S %p',
  R: '%H:%M',
  T: '%H:%M:%S',
  x: '%D',
  X: '%T',
};
const DAY = 86_400_000;

/** strftime. The sandbox's clock is UTC; `offset` is minutes east of it. */
export function formatTime(format: string, time: Date, offset = 0): string {
  const date = new Date(time.getTime() + offset * 60_000);
  const [year, hour, weekday] = [date.getUTCFullYear(), date.getUTCHours(), date.getUTCDay()];
  const dayOfYear = (day: Date): number =>
    Math.floor((day.getTime() - Date.UTC(day.getUTCFullYear(), 0)) / DAY) + 1;
  const thursday = new Date(date.getTime() + (4 - (weekday || 7)) * DAY);
  const zone = (offset < 0 ? '-' : '+') + new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16);
  const numbers: Record<string, [value: number, width: number, fill?: string]> = {
    C: [Math.floor(year / 100), 2],
    d: [date.getUTCDate(), 2],
    e: [date.getUTCDate(), 2, ' '],
    G: [thursday.getUTCFullYear(), 4],
    H: [hour, 2],
    I: [hour % 12 || 12, 2],
    j: [dayOfYear(date), 3],
    k: [hour, 2, ' '],
    l: [hour % 12 || 12, 2, ' '],
    m: [date.getUTCMonth() + 1, 2],
    M: [date.getUTCMinutes(), 2],
    s: [Math.floor(time.getTime() / 1000), 1],
    S: [date.getUTCSeconds(), 2],
    u: [weekday || 7, 1],
    U: [Math.floor((dayOfYear(date) + 6 - weekday) / 7), 2],
    V: [Math.ceil(dayOfYear(thursday) / 7), 2],
    w: [weekday, 1],
    W: [Math.floor((dayOfYear(date) + 7 - (weekday || 7)) / 7), 2],
    y: [year % 100, 2],
    Y: [year, 1],
  };
  const [day = '', month = ''] = [DAYS[weekday], MONTHS[date.getUTCMonth()]];
  const words: Record<string, string> = {
    a: day.slice(0, 3),
    A: day,
    b: month.slice(0, 3),
    B: month,
    n: '\n',
    p: hour < 12 ? 'AM' : 'PM',
    P: hour < 12 ? 'am' : 'pm',
    t: '\t',
    z: zone.replace(':', ''),
    ':z': zone,
    Z: 'UTC',
    '%': '%',
  };
  return format.replace(/%([-_0^]?)(\d*)(:z|.)/g, (whole, flag: string, digits: string, type: string) => {
    const [composite, number] = [COMPOSITES[type], numbers[type]];
    if (composite) return formatTime(composite, time, offset);
    if (type === 'N') return `${date.toISOString().slice(-4, -1)}000000`.slice(0, Number(digits || 9));
    if (!number) return (flag === '^' ? words[type]?.toUpperCase() : words[type]) ?? whole;
    const [value, width, fill = '0'] = number;
    return String(value).padStart(
      flag === '-' ? 0 : Number(digits || width),
      flag === '_' ? ' ' : flag === '0' ? '0' : fill,
    );
  });
}
