import type { Entry, History } from '../../harness/log/entry';
import { historyOf, leavesOf, settingsOf } from '../../harness/log/tree';
import { settingChanges } from '../conversation/words';

export interface Branch {
  /** The entry to go to. */
  tip: string;
  /** Without the marks that rewinding leaves. */
  history: History;
  current: boolean;
}

export function sharedLength(a: History, b: History): number {
  const differs = a.findIndex((entry, index) => entry.id !== b[index]?.id);
  return differs < 0 ? a.length : differs;
}

const startsWith = (long: History, short: History): boolean => sharedLength(short, long) === short.length;

/** In the order they grew. A place that was gone back to, and left again with nothing done, is no branch. */
export function branchesOf(entries: readonly Entry[]): Branch[] {
  const all = leavesOf(entries).map((leaf) => ({
    tip: leaf.id,
    history: historyOf(entries, leaf.id).filter(({ type }) => type !== 'rewind'),
    current: leaf === entries.at(-1),
  }));
  const isCovered = (branch: Branch, index: number): boolean =>
    all.some(
      (other, at) =>
        startsWith(other.history, branch.history) &&
        (other.history.length > branch.history.length || at > index),
    );
  const kept = all.filter((branch, index) => branch.current || !isCovered(branch, index));

  const position = new Map(entries.map(({ id }, index) => [id, index]));
  const bornAt = (branch: Branch): number => {
    const others = kept.filter((other) => other !== branch);
    const own =
      branch.history[Math.max(0, ...others.map((other) => sharedLength(branch.history, other.history)))];
    return position.get(own?.id ?? '') ?? entries.length;
  };
  const births = new Map(kept.map((branch) => [branch, bornAt(branch)]));
  return kept.sort((a, b) => (births.get(a) ?? 0) - (births.get(b) ?? 0));
}

/** What sets a branch apart from its nearest neighbour: its own first message, or a change of settings. */
export function describeBranch(branch: Branch, all: Branch[]): string {
  const others = all.filter((other) => other !== branch);
  const fork = Math.max(0, ...others.map((other) => sharedLength(branch.history, other.history)));
  const own = branch.history.slice(fork);
  const first = own.find(({ type }) => ['user', 'config', 'request'].includes(type));
  if (first?.type === 'user') return `“${first.text.slice(0, 80)}”`;
  const shared = branch.history.slice(0, fork);
  const changes = first?.type === 'config' ? settingChanges(settingsOf(shared), first.settings) : [];
  if (changes.length > 0) return changes.join(', ');
  const step = shared.filter(({ type }) => type === 'request').length + 1;
  return branch === all[0] ? 'as it first went' : `again from step ${step}`;
}

export interface Tally {
  steps: number;
  tokens: number;
  /** In the model and in tools. */
  ms: number;
  outcome: string;
}

export function tallyOf(history: History): Tally {
  const tally = { steps: 0, tokens: 0, ms: 0, outcome: 'open' };
  for (const entry of history) {
    if (entry.type === 'request') [tally.steps, tally.outcome] = [tally.steps + 1, 'open'];
    if (entry.type === 'assistant') tally.tokens += entry.usage.input + entry.usage.output;
    if (entry.type === 'assistant' || entry.type === 'result') tally.ms += entry.durationMs;
    if (entry.type === 'receipt') tally.outcome = entry.verified ? 'verified' : 'unverified';
    if (entry.type === 'stop' && tally.outcome === 'open') {
      tally.outcome = entry.reason === 'done' ? 'done' : entry.reason === 'error' ? 'failed' : 'stopped';
    }
  }
  return tally;
}
