import { createContext } from 'svelte';
import { listOf } from '../../../common/words';
import { GALLERY } from '../../demo/gallery';
import type { Entry, EntryOf, History } from '../../harness/log/entry';
import { lastOf } from '../../harness/log/tree';
import type { ModelChoice } from '../../harness/settings';
import type { Endpoint } from '../../model/endpoint';
import type { Session, SessionState, UserMessage } from '../../worker/session';
import { saved } from '../endpoints/saved.svelte';
import { revealed } from '../kit/inert';
import { toast } from '../kit/toast.svelte';
import { StepReader, type Step } from '../ribbon/steps';
import { follow } from './follow';

export const PANES = {
  inspector: 'Inspector',
  files: 'Files',
  changes: 'Changes',
  terminal: 'Terminal',
  preview: 'Preview',
  trace: 'Trace',
  harness: 'Harness',
} as const;
export type Pane = keyof typeof PANES;
export const PANE_IDS = Object.keys(PANES) as Pane[];

export const choiceOf = ({ id, model }: Endpoint): ModelChoice => ({
  kind: 'endpoint',
  endpoint: id,
  name: model,
});

/** Reactive. */
export const defaultModel = (): ModelChoice | undefined => saved.default && choiceOf(saved.default);

function entriesBefore(entries: readonly Entry[], mark: Entry | undefined): ReadonlySet<Entry> {
  return new Set(mark && entries.slice(0, entries.indexOf(mark)));
}

/** What the user is looking at in a session: which moment, and which pane. None of it is stored. */
export class View {
  readonly session: Session;
  #state: SessionState | undefined = $state.raw();

  /** The last entry on show. Without one, the view follows the present. */
  cursor: string | undefined = $state();
  pane: Pane = $state('files');
  /** A narrow screen has room for only one of the two. */
  front: 'conversation' | 'pane' = $state('conversation');
  file: { path: string } | undefined = $state.raw();
  /** A message that was taken back, on its way to the message box. */
  takenBack: EntryOf<'user'> | undefined = $state.raw();
  /** Text on its way to the end of the message box. */
  addition: string | undefined = $state();
  /** The key of a row that the conversation is to scroll to. */
  wantedRow: string | undefined = $state();
  /** The next message asks for a plan. */
  planFirst = $state(false);
  dialog: 'palette' | 'models' | 'compare' | 'runtime' | 'rename' | 'share' | 'keys' | undefined = $state();

  /** The present branch. Derived, so that a streamed token recomputes nothing below. */
  readonly branch: History = $derived(this.state.history);
  readonly entries = $derived(this.state.entries);
  readonly settings = $derived(this.state.settings);
  readonly model = $derived(this.settings.model ?? defaultModel());
  readonly running = $derived(this.state.running);
  /** Leaving the page would end something. */
  readonly busy = $derived(this.running || this.state.jobs.some(({ exitCode }) => exitCode === undefined));
  readonly writer = $derived(this.state.role === 'writer');
  /** The mark of the link that this session came in. */
  readonly link = $derived(this.state.record.origin === 'link' ? lastOf(this.entries, 'link') : undefined);
  /** What came in that link is its sender's doing, not this user's. */
  readonly received = $derived(entriesBefore(this.entries, this.link));
  readonly #stepsOf = follow(StepReader);
  readonly steps: Step[] = $derived(this.#stepsOf(this.branch));

  readonly #end = $derived(this.cursor ? this.branch.findLastIndex(({ id }) => id === this.cursor) : -1);
  readonly past = $derived(this.#end >= 0);
  /** The branch up to the moment on show. */
  readonly history: History = $derived(this.past ? this.branch.slice(0, this.#end + 1) : this.branch);
  /** The newest model call of that moment. */
  readonly step: Step | undefined = $derived.by(() => {
    const request = this.history.findLast(({ type }) => type === 'request');
    return this.steps.findLast((step) => step.request === request);
  });

  constructor(session: Session) {
    this.session = session;
    const { record, history } = session.state;
    const example =
      record.origin === 'demo' ? GALLERY.find(({ name }) => name === record.project) : undefined;
    const sharedApp = lastOf(history, 'link')?.preview;
    if (record.origin === 'starter' || example?.opensOnPreview || sharedApp) this.pane = 'preview';
    else if (record.origin === 'demo' || history.some(({ type }) => type === 'request'))
      this.pane = 'inspector';
    if (sharedApp && !lastOf(history, 'user')) this.front = 'pane';
  }

  get state(): SessionState {
    return this.#state ?? this.session.state;
  }

  set state(next: SessionState) {
    this.#state = next;
  }

  /** A step's moment is when its reply had arrived and none of its calls had run. */
  choose(step: Step | undefined): void {
    this.cursor = step?.reply?.id ?? step?.request.id;
  }

  /** Past the last step lies the present. */
  move(by: 1 | -1): void {
    const index = (this.step?.number ?? 0) - 1;
    this.choose(this.steps[this.past ? Math.max(0, index + by) : by < 0 ? index : -1]);
  }

  /** The subject of a sentence about something that a person did. */
  authorOf(entry: Entry): string {
    return this.received.has(entry) ? 'The sender' : 'You';
  }

  show(pane: Pane): void {
    this.pane = pane;
    this.front = 'pane';
  }

  openFile(path: string): void {
    this.file = { path };
    this.show('files');
  }

  addToMessage(text: string): void {
    [this.addition, this.cursor, this.front] = [text, undefined, 'conversation'];
  }

  /** For a shortcut, which may be used before any model is connected. */
  async send(message: UserMessage): Promise<void> {
    const { model, session } = this;
    if (!model) throw new Error('Connect a model first.');
    await session.send({ ...message, model });
  }

  async rewind(entryId: string): Promise<void> {
    if (this.running) await this.session.stop();
    await this.session.rewind(entryId);
    this.cursor = undefined;
  }

  /** Takes back a message and the agent's work since. The user's own work stays, and they are told so. */
  async undo(message: EntryOf<'user'>): Promise<void> {
    const { paths, git, packages } = await this.session.undo(message.id);
    this.cursor = undefined;
    const kept = [
      ...paths,
      ...(git ? ['the git repository'] : []),
      ...(packages ? ['installed packages'] : []),
    ];
    if (kept.length > 0) toast(`Kept as you left them: ${revealed(listOf(kept, 5))}.`);
  }

  /** Goes back to just before a model call, so that what happened there can go another way. */
  async rewindBefore(entry: EntryOf<'request'>): Promise<void> {
    if (!entry.parent) throw new Error('Nothing comes before this. Start a new session instead.');
    await this.rewind(entry.parent);
  }
}

export const [useView, provideView] = createContext<View>();
