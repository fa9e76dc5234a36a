import type { AgentEvent } from '../harness/agent-types';
import type { Entry } from '../harness/log/entry';
import type { Update } from './protocol';
import { IDLE, type LiveState } from './session';

/** Tokens, output and steps are gathered for this long, so that a fast model cannot flood the page. */
const GATHER_MS = 30;
const SHOWN_OUTPUT = 20_000;
/** Any other entry may be what the page asked for, and must be there when it hears back. */
const OF_A_STEP: Entry['type'][] = ['request', 'assistant', 'result'];

/** Keeps the page up to date with what the log does not hold, and with each entry once it is stored. */
export class Live {
  #state: LiveState = IDLE;
  #unsent: Partial<LiveState> = {};
  #unsentEntries: Entry[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #position: number;
  readonly #post: (update: Update) => void;

  /** `position` is the number of entries already stored. */
  constructor(position: number, post: (update: Update) => void) {
    this.#position = position;
    this.#post = post;
  }

  get state(): LiveState {
    return this.#state;
  }

  set(change: Partial<LiveState>): void {
    this.#change(change);
    this.#send();
  }

  /** A streamed reply or a call's live output leaves in the same update that brings its entry. */
  stored(entries: Entry[]): void {
    for (const entry of entries) {
      const { streaming, output } = this.#state;
      if (entry.type === 'stop') this.#change({ streaming: undefined, output: {} });
      if (entry.type === 'assistant' && entry.request === streaming?.request)
        this.#change({ streaming: undefined });
      if (entry.type === 'result' && Object.hasOwn(output, entry.callId)) {
        const { [entry.callId]: _finished, ...running } = output;
        this.#change({ output: running });
      }
    }
    this.#unsentEntries = this.#unsentEntries.concat(entries);
    if (entries.every(({ type }) => OF_A_STEP.includes(type))) this.#soon({});
    else this.#send();
  }

  /** Entries are not shown from here, but once they are stored. */
  show(event: AgentEvent): void {
    if (event.type === 'entry') return;
    if (event.type === 'queue') return this.set({ queued: event.texts });
    if (event.type === 'status')
      return this.set({ running: event.running, streaming: undefined, output: {} });
    if (event.type === 'output') return this.#print(event.callId, event.text);

    const { request, purpose, ...status } = event;
    const fresh = { request, purpose, text: '', reasoning: '' };
    const current = this.#state.streaming?.request === request ? this.#state.streaming : fresh;
    switch (status.type) {
      case 'start':
        return this.#soon({ streaming: fresh });
      case 'retry':
        return this.#soon({ streaming: { ...fresh, status } });
      case 'call':
      case 'progress':
        return this.#soon({ streaming: { ...current, status } });
      case 'text':
      case 'reasoning':
        return this.#soon({
          streaming: { ...current, status: undefined, [status.type]: current[status.type] + status.text },
        });
    }
  }

  #print(callId: string, text: string): void {
    const { output } = this.#state;
    const earlier = Object.hasOwn(output, callId) ? output[callId] : '';
    this.#soon({ output: { ...output, [callId]: (earlier + text).slice(-SHOWN_OUTPUT) } });
  }

  warn(warning: string): void {
    if (!this.#state.warnings.includes(warning)) this.set({ warnings: [...this.#state.warnings, warning] });
  }

  #soon(change: Partial<LiveState>): void {
    this.#change(change);
    this.#timer ??= setTimeout(() => this.#send(), GATHER_MS);
  }

  #change(change: Partial<LiveState>): void {
    this.#state = { ...this.#state, ...change };
    Object.assign(this.#unsent, change);
  }

  #send(): void {
    const entries = this.#unsentEntries.splice(0);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#post({ position: this.#position, entries, live: this.#unsent });
    this.#position += entries.length;
    this.#unsent = {};
  }
}
