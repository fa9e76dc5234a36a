import type { Entry, EntryOf, History } from '../../harness/log/entry';
import { lastOf } from '../../harness/log/tree';
import type { Settings } from '../../harness/settings';
import type { ToolCall } from '../../model/model';
import { StepReader, type Step } from '../ribbon/steps';
import type { Reader } from '../session/follow';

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
  'notice' | 'warning' | 'compaction' | 'checkpoint' | 'note' | 'rewind' | 'link' | 'damaged'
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

export class RowReader implements Reader<Row> {
  readonly items: Row[] = [];
  readonly #steps = new StepReader();
  /** Where each row that a later entry may change is: by the id of its request, its calls or its plan. */
  readonly #places = {
    step: new Map<string, number>(),
    call: new Map<string, number>(),
    plan: new Map<string, number>(),
  };
  /** The place of the newest step that made calls. */
  #acting: number | undefined;
  #settings: Settings | undefined;

  read(entry: Entry): void {
    const { items: rows } = this;
    const key = entry.id;
    const step = this.#steps.read(entry);
    switch (entry.type) {
      case 'request':
      case 'assistant':
        if (step) this.#putStep(step);
        break;
      case 'approval':
      case 'result':
        this.#changeStep(this.#places.call.get(entry.callId), ({ calls }) => ({
          calls: calls.map((call) => (call.id === entry.callId ? { ...call, [entry.type]: entry } : call)),
        }));
        break;
      case 'checkpoint':
        if (entry.changes.length === 0) break;
        if (entry.by !== 'agent') rows.push({ key, kind: 'happening', entry });
        else this.#changeStep(this.#acting, ({ changed }) => ({ changed: changed.concat(pathsOf(entry)) }));
        break;
      case 'config':
        if (this.#settings)
          rows.push({ key, kind: 'settings', before: this.#settings, after: entry.settings });
        this.#settings = entry.settings;
        break;
      case 'plan': {
        const place = this.#placeOf('plan', entry.plan);
        rows[place] = { key: rows[place]?.key ?? key, kind: 'plan', entry };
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
      case 'rewind':
        if (!entry.switched && !isRewind(rows.at(-1))) rows.push({ key, kind: 'happening', entry });
        break;
      case 'forget':
      case 'queued':
        break;
      default:
        rows.push({ key, kind: 'happening', entry });
    }
  }

  /** The end of the list, for one that has no row yet. */
  #placeOf(kind: 'step' | 'plan', id: string): number {
    const place = this.#places[kind].get(id) ?? this.items.length;
    this.#places[kind].set(id, place);
    return place;
  }

  #putStep(step: Step): void {
    const place = this.#placeOf('step', step.request.id);
    const calls = step.reply?.calls ?? [];
    this.items[place] = { key: step.request.id, kind: 'step', step, calls, changed: [] };
    for (const { id } of calls) this.#places.call.set(id, place);
    if (calls.length > 0) this.#acting = place;
  }

  #changeStep(place: number | undefined, change: (row: StepRow) => Partial<StepRow>): void {
    if (place === undefined) return;
    const row = this.items[place];
    if (row?.kind === 'step') this.items[place] = { ...row, ...change(row) };
  }
}

const isRewind = (row: Row | undefined): boolean => row?.kind === 'happening' && row.entry.type === 'rewind';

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
