import { ROLES, type Entry, type EntryOf, type Purpose, type Role } from '../../harness/log/entry';
import { isEstimate, totalOf } from '../../harness/tokens';
import type { Reader } from '../session/follow';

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

/** A reply without a call that ended like this is no answer, and the loop goes on. */
const NO_ANSWER: Partial<Record<EntryOf<'assistant'>['finish'], string>> = {
  malformed: 'malformed call',
  length: 'cut off',
  runaway: 'cut off',
};

const UNSCALED = { fixed: 1, messages: 1 };

const countOf = ({ reply }: Pick<Step, 'reply'>): number =>
  reply && !reply.usage.estimated ? reply.usage.input : 0;

export class StepReader implements Reader<Step> {
  readonly items: Step[] = [];
  readonly #byRequest = new Map<string, Step>();
  /** The newest scales for each model and size of prompt. */
  readonly #scales = new Map<string, Step['scales']>();
  #compaction: Step['compaction'];

  /** Answers with the step that the entry began or completed. */
  read(entry: Entry): Step | undefined {
    if (entry.type === 'compaction') this.#compaction = entry;
    if (entry.type === 'request') {
      const compaction = this.#compaction;
      this.#compaction = undefined;
      return this.#put({ number: this.items.length + 1, request: entry, compaction });
    }
    if (entry.type !== 'assistant') return undefined;
    const step = this.#byRequest.get(entry.request);
    return step && this.#put({ ...step, reply: entry });
  }

  #put(unscaled: Omit<Step, 'scales'>): Step {
    const step = { ...unscaled, scales: this.#calibrate(unscaled) };
    this.items[step.number - 1] = step;
    this.#byRequest.set(step.request.id, step);
    return step;
  }

  /**
   * A server counts only the whole request. The prompt and tools keep the share that they had when first
   * counted, since they have not changed, and the messages get the rest. An uncounted step borrows the last scales.
   */
  #calibrate(step: Omit<Step, 'scales'>): Step['scales'] {
    const { model, tokens } = step.request;
    const [count, estimate, fixed] = [countOf(step), totalOf(tokens), tokens.system + tokens.tools];
    const key = `${fixed} ${model.name}`;
    const last = this.#scales.get(key);
    if (count === 0 || estimate === 0) return last ?? UNSCALED;
    const scales =
      last && count > fixed * last.fixed && estimate > fixed
        ? { fixed: last.fixed, messages: (count - fixed * last.fixed) / (estimate - fixed) }
        : { fixed: count / estimate, messages: count / estimate };
    this.#scales.set(key, scales);
    return scales;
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
  if (!first) return NO_ANSWER[reply.finish] ?? (reply.text.trim() ? PURPOSE_NAMES.step : 'empty reply');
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
  const counted = step.reply !== undefined && countOf(step) > 0 && !isEstimate(step.request, step.reply);
  return { total: countOf(step) || totalOf(byRole), byRole, counted };
}

/** The top of the ribbon: the window itself, unless that would flatten every bar. */
export function ceilingOf(peak: number, window: number): number {
  if (peak > window / 3) return Math.max(peak, window);
  const unit = 10 ** Math.floor(Math.log10(Math.max(peak, 100))) / 5;
  return Math.ceil((peak + 1) / unit) * unit;
}
