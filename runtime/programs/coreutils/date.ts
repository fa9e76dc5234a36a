import type { Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { formatTime } from '../../shell/format.ts';
import { parseOptions } from '../../shell/options.ts';

const SECONDS: Record<string, number> = {
  sec: 1,
  second: 1,
  min: 60,
  minute: 60,
  hour: 3600,
  day: 86_400,
  week: 604_800,
};
const RELATIVE =
  /(?:([-+]?\s*\d+|next|last)\s*)?(sec|second|min|minute|hour|day|week|month|year)s?\b(\s+ago)?/gi;

/** Reads `@1700000000`, `2024-01-31 10:00`, `Jan 5 2024`, `yesterday`, `2 days ago`, and a date with an offset. */
export function parseDate(text: string, now: Date): Date {
  if (/^@-?[\d.]+$/.test(text)) return new Date(Number(text.slice(1)) * 1000);
  const spelled = text
    .replace(/yesterday/i, '-1 day')
    .replace(/tomorrow/i, '+1 day')
    .replace(/\b(now|today)\b/i, '');
  const base = spelled.replace(RELATIVE, '').trim();
  const zoned = /(Z|UTC|GMT|:\d\d\s*[-+]\d\d:?\d\d)$/.test(base);
  const absolute = base.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3').replace(/(?<=\d)T(?=\d)/, ' ');
  const date = new Date(base === '' ? now : zoned ? base : `${absolute} UTC`);
  if (Number.isNaN(date.getTime()) || (base !== '' && !/\d{4}/.test(base)))
    throw new Failure(`invalid date ‘${text}’`);
  for (const [, amount = '1', unit = '', ago] of spelled.toLowerCase().matchAll(RELATIVE)) {
    const count = ({ next: 1, last: -1 }[amount] ?? Number(amount.replace(/\s/g, ''))) * (ago ? -1 : 1);
    if (unit === 'month' || unit === 'year')
      date.setUTCMonth(date.getUTCMonth() + count * (unit === 'year' ? 12 : 1));
    else date.setTime(date.getTime() + count * (SECONDS[unit] ?? 0) * 1000);
  }
  return date;
}

const ISO_FORMATS: Record<string, string> = {
  d: '%F',
  h: '%FT%H%:z',
  m: '%FT%R%:z',
  s: '%FT%T%:z',
  n: '%FT%T,%N%:z',
};

export const date: Tool = async (call) => {
  const options = parseOptions(call.args, 'u|utc|universal d|date= r|reference= I|iso-8601=? R|rfc-email');
  const [operand, given, reference] = [options.operands[0], options.get('d'), options.get('r')];
  if (operand !== undefined && !operand.startsWith('+')) throw new Failure(`invalid date ‘${operand}’`);
  if (!options.has('u') && !/^(|UTC0?|GMT|Etc\/UTC)$/.test(call.env.TZ ?? ''))
    throw new Failure('this sandbox keeps only UTC; for another zone, use Intl in node');
  const now = reference === undefined ? new Date() : (await call.fs.stat(call.path(reference))).mtime;
  const standard = options.has('I')
    ? ISO_FORMATS[options.get('I')?.charAt(0) || 'd']
    : options.has('R')
      ? '%a, %d %b %Y %T %z'
      : undefined;
  await call.printLines([
    formatTime(
      operand?.slice(1) ?? standard ?? '%a %b %e %T %Z %Y',
      given === undefined ? now : parseDate(given, now),
    ),
  ]);
};
