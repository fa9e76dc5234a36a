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
  /** What turns our estimates into the server's tokens: for the prompt and tools, and for the messages. */
  scales: { fixed: number; messages: number };
}

export const PURPOSE_NAMES: Record<Purpose, string> = {
  step: 'answer',
  compact: 'summarize',
  digest: 'shorten result',
  distil: 'distil note',
  drift: 'check drift',
  plan: 'plan',
};

const UNSCALED = { fixed: 1, messages: 1 };

/** The ribbon and the conversation both ask at each new entry, and a long log takes a while. */
const stepsIn = new WeakMap<History, { length: number; steps: Step[] }>();

export function stepsOf(history: History): Step[] {
  const known = stepsIn.get(history);
  if (known?.length === history.length) return known.steps;
  const steps = readSteps(history);
  stepsIn.set(history, { length: history.length, steps });
  return steps;
}

function readSteps(history: History): Step[] {
  const steps: Step[] = [];
  const byRequest = new Map<string, Step>();
  let compaction: Step['compaction'];
  for (const entry of history) {
    if (entry.type === 'compaction') compaction = entry;
    if (entry.type === 'request') {
      const step = { number: steps.length + 1, request: entry, compaction, scales: UNSCALED };
      steps.push(step);
      byRequest.set(entry.id, step);
      compaction = undefined;
    }
    if (entry.type === 'assistant') {
      const step = byRequest.get(entry.request);
      if (step) step.reply = entry;
    }
  }
  calibrate(steps);
  return steps;
}

const countOf = ({ reply }: Step): number => (reply && !reply.usage.estimated ? reply.usage.input : 0);

/**
 * A server counts only the whole request. The prompt and tools keep the share that they had when first
 * counted, since they have not changed, and the messages get the rest. An uncounted step borrows the last scales.
 */
function calibrate(steps: Step[]): void {
  const known = new Map<string, Step['scales']>();
  for (const step of steps) {
    const { model, tokens } = step.request;
    const [count, estimate, fixed] = [countOf(step), totalOf(tokens), tokens.system + tokens.tools];
    const key = `${fixed} ${model.name}`;
    const last = known.get(key);
    if (count === 0 || estimate === 0) step.scales = last ?? UNSCALED;
    else if (last && count > fixed * last.fixed && estimate > fixed) {
      step.scales = { fixed: last.fixed, messages: (count - fixed * last.fixed) / (estimate - fixed) };
    } else step.scales = { fixed: count / estimate, messages: count / estimate };
    if (count > 0) known.set(key, step.scales);
  }
}

/** An estimate for a part of this step's request, in the server's tokens. */
export function scaled({ scales }: Step, role: Role, estimate: number): number {
  return estimate * (role === 'system' || role === 'tools' ? scales.fixed : scales.messages);
}

/** What the model did, in a word or two. */
export function labelOf({ request, reply }: Step): string {
  if (request.purpose !== 'step') return PURPOSE_NAMES[request.purpose];
  if (!reply) return 'no reply';
  const [first, ...others] = reply.calls;
  if (!first) return PURPOSE_NAMES.step;
  return others.length > 0 ? `${first.name} +${others.length}` : first.name;
}

export interface Size {
  total: number;
  byRole: Record<Role, number>;
  /** The total is the server's own count. */
  counted: boolean;
}

export function sizeOf(step: Step): Size {
  const parts = ROLES.map((role) => [role, Math.round(scaled(step, role, step.request.tokens[role]))]);
  const byRole = Object.fromEntries(parts);
  // A scripted model has no tokenizer, so its own figure is an estimate too.
  const counted = countOf(step) > 0 && step.request.model.provider !== 'scripted';
  return { total: countOf(step) || totalOf(byRole), byRole, counted };
}

/** The top of the ribbon: the window itself, unless that would flatten every bar. */
export function ceilingOf(peak: number, window: number): number {
  if (peak > window / 3) return Math.max(peak, window);
  const unit = 10 ** Math.floor(Math.log10(Math.max(peak, 100))) / 5;
  return Math.ceil((peak + 1) / unit) * unit;
}
