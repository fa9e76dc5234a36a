import { buildRequest } from '../harness/context/build-request';
import { distilAnswer } from '../harness/context/digest';
import { editsNotice } from '../harness/context/notices';
import type { HashedBytes } from '../harness/log/blob';
import type { Draft } from '../harness/log/entry';
import { lastOf, settingsOf } from '../harness/log/tree';
import type { Run } from '../harness/run';
import { endingOf, runTask, withTimeLimit, type Halt } from '../harness/run-task';
import { untilAborted } from '../model/waiting';
import { prepareRun, type SessionParts } from './prepare-run';

export interface Incoming {
  draft: Draft<'user'>;
  blobs: HashedBytes[];
}

/** One run at a time: starts it, feeds it the messages typed meanwhile, stops it, and records its end. */
export class Runner {
  readonly #parts: SessionParts;
  #queue: Incoming[] = [];
  #current: { controller: AbortController; ended: Promise<unknown> } | undefined;

  constructor(parts: SessionParts) {
    this.#parts = parts;
  }

  get running(): boolean {
    return this.#current !== undefined;
  }

  send(message: Incoming): void {
    if (this.running) return this.#setQueue([...this.#queue, message]);
    this.#parts.log.append(message.draft, message.blobs);
    this.resume();
  }

  resume(): void {
    if (!this.running) this.#occupy((signal) => this.#work(signal)).catch(() => {});
  }

  compact(): Promise<void> {
    if (this.running)
      throw new Error('A run is going on, and compacts by itself when it has to. Stop it first.');
    const { log } = this.#parts;
    return this.#occupy(async (signal) => {
      if (settingsOf(log.history).context === 'curated')
        throw new Error('The curated context needs no compaction.');
      const before = lastOf(log.history, 'compaction');
      await buildRequest(await this.#prepare(signal), 'manual');
      if (lastOf(log.history, 'compaction') === before) throw new Error('There is nothing to compact yet.');
    });
  }

  stop(reason?: Halt): Promise<void> {
    this.#current?.controller.abort(reason);
    return this.idle();
  }

  async idle(): Promise<void> {
    while (this.#current) await this.#current.ended;
  }

  #occupy(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const { live, log } = this.#parts;
    const controller = new AbortController();
    live.set({ running: true });
    const done = work(controller.signal).finally(async () => {
      const stopped = controller.signal.aborted;
      // Withdraws any question that a background job still has open.
      controller.abort();
      await log.stored().catch(() => {});
      this.#current = undefined;
      // A message that came too late to steer is the next request. After Stop it waits in the log.
      const late = this.#takeQueue({ steering: false });
      if (late && !stopped) this.resume();
      else live.set({ running: false, streaming: undefined, output: {} });
    });
    this.#current = { controller, ended: done.catch(() => {}) };
    return done;
  }

  async #work(signal: AbortSignal): Promise<void> {
    const { log, live } = this.#parts;
    const ending = await this.#prepare(signal)
      .then((run) => this.#runTimed(run))
      .catch((error) => endingOf(error, signal));
    if (ending.reason !== 'done') this.#takeQueue({ steering: true });

    // Once all is stored, what is still streaming is a reply that never completed.
    await log.stored();
    const { streaming } = live.state;
    log.append({ ...ending, partial: (streaming?.purpose === 'step' && streaming.text) || undefined });
  }

  async #runTimed(run: Run): Promise<Draft<'stop'>> {
    const { log } = run;
    const { context } = settingsOf(log.history);
    const ending = await withTimeLimit(run, (halt) => void this.stop(halt), runTask);
    if (ending.reason === 'done' && context === 'curated')
      log.append(await distilAnswer(run.callModel, log.history));
    this.#parts.live.set({ model: run.model.info });
    return ending;
  }

  #prepare(signal: AbortSignal): Promise<Run> {
    return untilAborted(
      prepareRun(this.#parts, () => this.#catchUp(), signal),
      signal,
    );
  }

  async #catchUp(): Promise<boolean> {
    const { log, mounted } = this.#parts;
    await (await mounted()).catchUp();
    const notice = editsNotice(log.history);
    if (notice) log.append(notice);
    return this.#takeQueue({ steering: true });
  }

  /** Appends the waiting messages, and says whether there were any. */
  #takeQueue({ steering }: { steering: boolean }): boolean {
    const waiting = this.#queue;
    if (waiting.length === 0) return false;
    for (const { draft, blobs } of waiting)
      this.#parts.log.append(steering ? { ...draft, steering } : draft, blobs);
    this.#setQueue([]);
    return true;
  }

  #setQueue(queue: Incoming[]): void {
    this.#queue = queue;
    this.#parts.live.set({ queued: queue.map(({ draft }) => draft.text) });
  }
}
