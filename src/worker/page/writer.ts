import type { OpenStore } from '../../store/open';
import { holdSession, type Hold } from '../../store/writer-lock';
import { IDLE, storageProblem, type LiveState } from '../session';
import type { SessionView } from './session-view';
import { startWorker, type RunningWorker, type SessionOptions } from './start-worker';

/** A worker that keeps dying would otherwise be restarted for ever. */
const MAX_RESTARTS = 3;
const UNSTOPPABLE =
  'It may still be using the processor, changing files or holding a port. A restart ends it, and keeps your files.';
/** Live state with every optional field spelled out, so that spreading it clears them. */
const CLEARED: LiveState = { ...IDLE, streaming: undefined, question: undefined, problem: undefined };

/** Holds a session's lock, and keeps a worker alive for as long as this tab has it. */
export class Writer {
  readonly #store: OpenStore;
  readonly #view: SessionView;
  readonly #options: SessionOptions;
  #hold: Hold | undefined;
  /** Undefined inside means that this tab only follows. */
  #worker: Promise<RunningWorker | undefined> = Promise.resolve(undefined);
  #crashes = 0;
  #closed = false;

  constructor(store: OpenStore, view: SessionView, options: SessionOptions) {
    this.#store = store;
    this.#view = view;
    this.#options = options;
    if (!view.value.record.parent) this.#worker = this.#takeLock();
  }

  async worker(): Promise<RunningWorker> {
    if (this.#closed) throw new Error('The session was closed.');
    const worker = await this.#worker;
    if (worker) return worker;
    throw new Error(
      this.#view.value.problem?.message ?? 'This session is read-only here: another tab is writing it.',
    );
  }

  async restart(): Promise<void> {
    this.#crashes = 0;
    await this.#restart();
  }

  async close(): Promise<void> {
    this.#closed = true;
    const worker = await this.#worker;
    await worker?.calls.finish().catch(() => {});
    worker?.end();
    this.#hold?.release();
  }

  async #restart(problem?: LiveState['problem']): Promise<void> {
    const old = this.#worker;
    // A fresh token, so that a write which the old worker left under way cannot land after this.
    this.#replace(async () => {
      if (await old) return this.#start(await this.#store.claim(this.#view.value.record.id), problem);
      this.#hold?.release();
      return this.#takeLock();
    });
    await this.#worker;
  }

  /** Resolves with the first answer. Later changes of role replace the worker. */
  #takeLock(): Promise<RunningWorker | undefined> {
    return new Promise((resolve) => {
      let answered = false;
      const become = (next: () => Promise<RunningWorker | undefined>): void => {
        if (answered) return this.#replace(next);
        answered = true;
        resolve(next().catch((error) => this.#follow(error)));
      };
      this.#hold = holdSession(this.#store, this.#view.value.record.id, {
        onWriter: (token) => become(() => this.#start(token)),
        onFollower: () => become(async () => this.#follow()),
        onError: (error) => become(async () => this.#follow(error)),
      });
    });
  }

  #replace(next: () => Promise<RunningWorker | undefined>): void {
    this.#worker = this.#worker
      .then((old) => old?.end())
      // Neither a crash nor a lock that comes late brings a closed session back.
      .then(this.#closed ? () => undefined : next)
      .catch((error) => this.#follow(error));
  }

  #follow(error?: unknown): undefined {
    this.#view.set({ ...CLEARED, role: 'follower', problem: error ? storageProblem(error) : undefined });
    void this.#view.catchUp().catch(() => {});
    return undefined;
  }

  async #start(token: string, problem?: LiveState['problem']): Promise<RunningWorker> {
    const view = this.#view;
    await view.catchUp();
    view.set({ ...CLEARED, role: 'writer', problem });
    return startWorker({ id: view.value.record.id, token, store: this.#store }, this.#options, {
      onUpdate: ({ position, entries, live }) => view.add(position, entries, live),
      onBootStage: (stage) => view.set({ sandbox: { status: 'booting', stage } }),
      onUnstoppable: () => view.set({ problem: { kind: 'unstoppable', message: UNSTOPPABLE } }),
      onCrash: (cause) => this.#recover(cause),
    });
  }

  #recover(cause: string): void {
    if (++this.#crashes <= MAX_RESTARTS) {
      const message = `The harness worker crashed and was started again. Nothing stored was lost. ${cause}`;
      return void this.#restart({ kind: 'crash', message });
    }
    this.#replace(() =>
      Promise.reject(new Error(`The harness worker keeps crashing. Reload the page. ${cause}`)),
    );
  }
}
