import type { Side, SideIndex } from '../../workshop/lab/records';
import type { Metric } from '../../workshop/lab/statistics';
import { formatCount, formatDuration } from '../kit/format';
import { formatCost } from '../trace/words';

export const SIDES: SideIndex[] = [0, 1];

export const letterOf = (side: SideIndex): string => (side === 0 ? 'A' : 'B');

export const isScripted = ({ settings }: Side): boolean => settings.model?.kind === 'scripted';

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

const tenths = (value: number): string => formatCount(Math.round(value * 10) / 10);
const whole = (value: number): string => formatCount(Math.round(value));

export const FIGURES: Record<Metric, { label: string; format(value: number): string }> = {
  steps: { label: 'Steps', format: tenths },
  tokens: { label: 'Tokens', format: whole },
  cost: { label: 'Cost', format: formatCost },
  ms: { label: 'Time', format: formatDuration },
  wastedCalls: { label: 'Wasted calls', format: tenths },
  wastedTokens: { label: 'Wasted tokens', format: whole },
};

/** How the second stands to the first, such as "−15%". */
export function relative(first: number, second: number): string {
  if (first === second) return 'same';
  return first === 0 ? 'up from 0' : `${signed(((second - first) / first) * 100)}%`;
}

export function signed(value: number): string {
  const size = Math.round(Math.abs(value));
  return size === 0 ? '0' : `${value < 0 ? '−' : '+'}${size}`;
}

export const whenOf = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
