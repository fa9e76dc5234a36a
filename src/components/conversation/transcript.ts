import type { EntryOf, History } from '../../harness/log/entry';
import { lastOf } from '../../harness/log/tree';
import type { Settings } from '../../harness/settings';
import type { ToolCall } from '../../model/model';
import { stepsOf, type Step } from '../ribbon/steps';

export interface Call extends ToolCall {
  approval?: EntryOf<'approval'>;
  result?: EntryOf<'result'>;
}

export interface StepRow {
  kind: 'step';
  step: Step;
  calls: Call[];
  /** The paths that this step's calls changed. */
  changed: string[];
}

export type Happening = EntryOf<
  'notice' | 'compaction' | 'checkpoint' | 'note' | 'rewind' | 'link' | 'damaged'
>;

/** One block of the conversation. A step keeps its key from its first token to its last result. */
export type Row = { key: string } & (
  | StepRow
  | { kind: 'user'; entry: EntryOf<'user'> }
  | { kind: 'plan'; entry: EntryOf<'plan'> }
  | { kind: 'receipt'; entry: EntryOf<'receipt'> }
  | { kind: 'stop'; entry: EntryOf<'stop'> }
  | { kind: 'settings'; before: Settings; after: Settings }
  | { kind: 'happening'; entry: Happening }
);

export function transcriptOf(history: History): Row[] {
  const rows: Row[] = [];
  const steps = new Map(stepsOf(history).map((step) => [step.request.id, step]));
  const calls = new Map<string, Call>();
  const plans = new Map<string, Row & { kind: 'plan' }>();
  let acting: StepRow | undefined;
  let settings: Settings | undefined;

  for (const entry of history) {
    const key = entry.id;
    switch (entry.type) {
      case 'request': {
        const step = steps.get(key);
        if (!step) break;
        const asked = (step.reply?.calls ?? []).map((call) => ({ ...call }));
        const row: Row = { key, kind: 'step', step, calls: asked, changed: [] };
        for (const call of asked) calls.set(call.id, call);
        if (asked.length > 0) acting = row;
        rows.push(row);
        break;
      }
      case 'approval':
      case 'result':
        Object.assign(calls.get(entry.callId) ?? {}, { [entry.type]: entry });
        break;
      case 'checkpoint':
        if (entry.changes.length === 0) break;
        if (entry.by !== 'agent') rows.push({ key, kind: 'happening', entry });
        else if (acting) acting.changed = acting.changed.concat(pathsOf(entry));
        break;
      case 'config':
        if (settings) rows.push({ key, kind: 'settings', before: settings, after: entry.settings });
        settings = entry.settings;
        break;
      case 'plan': {
        const shown = plans.get(entry.plan);
        const row = shown ?? { key, kind: 'plan', entry };
        row.entry = entry;
        plans.set(entry.plan, row);
        if (!shown) rows.push(row);
        break;
      }
      case 'stop':
        if (entry.reason !== 'done') rows.push({ key, kind: 'stop', entry });
        break;
      case 'user':
        rows.push({ key, kind: 'user', entry });
        break;
      case 'receipt':
        rows.push({ key, kind: 'receipt', entry });
        break;
      case 'assistant':
      case 'forget':
        break;
      default:
        rows.push({ key, kind: 'happening', entry });
    }
  }
  return rows;
}

export function pathsOf({ changes }: EntryOf<'checkpoint'>): string[] {
  return changes.filter(({ record }) => record?.kind !== 'folder').map(({ path }) => path);
}

/** A playground's task waits in the message box, for its recipient to read and send. */
export function offeredTask(history: History): string {
  return (!lastOf(history, 'user') && lastOf(history, 'link')?.task) || '';
}

export type Unfinished = 'retry' | 'continue' | 'fork';

/** Whether, with no run going on, the model could go on from here without a new message. */
export function unfinishedOf(history: History): Unfinished | undefined {
  const last = history.findLast((entry) =>
    'purpose' in entry
      ? entry.purpose === 'step'
      : ['user', 'result', 'notice', 'receipt', 'stop'].includes(entry.type),
  );
  if (!last || last.type === 'receipt') return undefined;
  if (last.type === 'assistant' && last.calls.length === 0) return undefined;
  if (last.type === 'stop') {
    if (last.reason === 'done') return undefined;
    return last.reason === 'error' ? 'retry' : 'continue';
  }
  return history.slice(history.lastIndexOf(last)).some(({ type }) => type === 'rewind') ? 'fork' : 'continue';
}
