let relative: Intl.RelativeTimeFormat | undefined;

/** Made at first use: a page's first formatter takes some 25 ms, and a first visit has no time to show. */
function ago(count: number, unit: Intl.RelativeTimeFormatUnit): string {
  relative ??= new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
  return relative.format(-count, unit);
}

/** "just now", "5 minutes ago", "yesterday", and after a week the date. */
export function formatWhen(time: number, now = Date.now()): string {
  const minutes = Math.floor((now - time) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return ago(minutes, 'minute');
  if (minutes < 24 * 60) return ago(Math.floor(minutes / 60), 'hour');
  const midnight = (moment: number): number => new Date(moment).setHours(0, 0, 0, 0);
  const days = Math.round((midnight(now) - midnight(time)) / 86_400_000);
  return days < 7 ? ago(days, 'day') : new Date(time).toLocaleDateString('en', { dateStyle: 'medium' });
}
