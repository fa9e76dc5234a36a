const whole = new Intl.NumberFormat('en');

export const formatCount = (count: number): string => whole.format(count);

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

/** 950, 1.2k, 128k, 1M. */
export const formatCompact = (count: number): string => compact.format(count).replace('K', 'k');

export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
