import { messageOf } from '../../../common/errors';
import { revealed } from './inert';
import type { Tone } from './tone';

export interface Toast {
  message: string;
  tone?: Tone;
  action?: { label: string; run: () => unknown };
}

const MAX_PLAIN_TOASTS = 3;

let shown = $state.raw<Toast[]>([]);

export const toasts = (): Toast[] => shown;

export function dismiss(toast: Toast): void {
  shown = shown.filter((other) => other !== toast);
}

/** An error stays until it is dismissed, since it says what to do. No later toast pushes out an offer such as Undo. */
export function toast(message: string, options: Omit<Toast, 'message'> = {}): void {
  const added = { message, ...options };
  const all = [...shown.filter((other) => other.action || other.message !== message), added];
  const newestPlain = all.filter(({ action }) => !action).slice(-MAX_PLAIN_TOASTS);
  shown = all.filter((other) => other.action || newestPlain.includes(other));
  if (options.tone !== 'danger') setTimeout(() => dismiss(added), options.action ? 10_000 : 4000);
}

/** Runs what the user asked for, and shows its error if it fails. Answers whether it worked. */
export async function attempt(work: () => unknown): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    toast(revealed(messageOf(error)), { tone: 'danger' });
    return false;
  }
}
