import { ROLES, type EntryOf, type History, type Purpose, type Role } from '../../harness/log/entry';
import { totalOf } from '../../harness/tokens';

/** One model call. */
export interface Step {
  /** From 1, along its branch. */
  number: number;
  request: EntryOf<'request'>;
  /** Absent while it streams, and for a call that failed. */
  reply?: EntryOf<'assistant'>;
  /** The compaction that came between the step before and this one. */
  compaction?: EntryOf<'compaction'>;
}

export const PURPOSE_NAMES: Record<Purpose, string> = {
  step: 'answer',
  compact: 'summarize',
  digest: 'shorten result',
  distil: 'distil note',
  drift: 'check drift',
  plan: 'plan',
};

export function stepsOf(history: History): Step[] {
  const steps: Step[] = [];
  const byRequest = new Map<string, Step>();
  let compaction: Step['compaction'];
  for (const entry of history) {
    if (entry.type === 'compaction') compaction = entry;
    if (entry.type === 'request') {
      const step = { number: steps.length + 1, request: entry, compaction };
      steps.push(step);
      byRequest.set(entry.id, step);
      compaction = undefined;
    }
    if (entry.type === 'assistant') {
      const step = byRequest.get(entry.request);
      if (step) step.reply = entry;
    }
  }
  return steps;
}

/** What the model did, in a word or two. */
export function labelOf({ request, reply }: Step): string {
  if (request.purpose !== 'step') return PURPOSE_NAMES[request.purpose];
  if (!reply) return '…';
  const [first, ...others] = reply.calls;
  if (!first) return PURPOSE_NAMES.step;
  return others.length > 0 ? `${first.name} +${others.length}` : first.name;
}

export interface Size {
  total: number;
  byRole: Record<Role, number>;
  /** The total is the server's own count. */
  counted: boolean;
  /** Turns an estimate of a part into its share of `total`. */
  scale: number;
}

/** A server counts only the whole request, so our estimates of the parts are scaled to that count. */
export function sizeOf({ request, reply }: Step): Size {
  const estimate = totalOf(request.tokens);
  const count = reply && !reply.usage.estimated ? reply.usage.input : 0;
  const total = count || estimate;
  const scale = estimate > 0 ? total / estimate : 1;
  const parts = ROLES.map((role) => [role, Math.round(request.tokens[role] * scale)]);
  return { total, byRole: Object.fromEntries(parts), counted: count > 0, scale };
}

/** The top of the ribbon: the window itself, unless that would flatten every bar. */
export function ceilingOf(peak: number, window: number): number {
  if (peak > window / 3) return Math.max(peak, window);
  const unit = 10 ** Math.floor(Math.log10(Math.max(peak, 100))) / 2;
  return Math.ceil((peak + 1) / unit) * unit;
}
