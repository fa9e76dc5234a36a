import { untilAborted } from '../model/waiting';
import type { Agent, AgentEvent, AgentOptions, RunResult } from './agent-types';
import { buildRequest } from './context/build-request';
import { continueNotice } from './context/notices';
import { runFactory } from './create-run';
import type { Draft } from './log/entry';
import { Log } from './log/log';
import { isStep, lastOf, settingsOf, taskOf } from './log/tree';
import { runLoop } from './loop';
import { runPlan } from './plan/run-plan';
import { answerOpenCalls, closeOpenRun } from './recover';
import type { Run } from './run';
import { changedSettings } from './settings';
import { appendMessage, deliverWaiting, waitingIn } from './steering';
import { endingOf, withTimeLimit } from './stop/ending';
import { progressOf } from './stop/progress';

const BUSY = 'This agent is already running. Steer it, await that run, or create another agent.';

/** The one way to make an agent. The app, the lessons, the lab bench and the library all come through here. */
export function createAgent(options: AgentOptions): Agent {
  const { log = new Log(), recover = true } = options;
  const before = lastOf(log.history, 'config')?.settings;
  const settings = changedSettings(settingsOf(log.history), options.settings ?? {});
  if (recover) closeOpenRun(log);
  if (!before || (options.settings && JSON.stringify(settings) !== JSON.stringify(before)))
    log.append({ type: 'config', settings });

  const listeners = new Set<(event: AgentEvent) => void>();
  let current: { controller: AbortController; ended: Promise<unknown> } | undefined;
  /** What has streamed of a reply that is not yet in the log. */
  let partial = '';

  function emit(event: AgentEvent): void {
    if (event.type === 'text' && event.purpose === 'step') partial += event.text;
    if (event.type === 'start' || event.type === 'retry') partial = '';
    if (event.type === 'entry' && (isStep(event.entry) || event.entry.type === 'stop')) partial = '';
    for (const listener of listeners) {
      try {
        listener(event);
      } catch (error) {
        // Someone who only watches must not be able to leave an entry half handled.
        console.error(error);
      }
    }
  }
  log.subscribe((entry) => {
    emit({ type: 'entry', entry });
    if (entry.type === 'queued' || (entry.type === 'user' && entry.queued))
      emit({ type: 'queue', texts: waitingIn(log.history).map(({ text }) => text) });
  });

  const createRun = runFactory(options, { log, emit, runTask });

  /** Works on the log's newest request from wherever it stands. It never throws: a failure is one more ending. */
  async function runTask(run: Run): Promise<Draft<'stop'>> {
    if (recover) answerOpenCalls(run.log);
    const notice = continueNotice(run.log.history);
    if (notice) run.log.append(notice);

    const work = taskOf(run.log.history)?.plan ? runPlan(run) : runLoop(run);
    const ending = await work.catch((error) => endingOf(error, run.signal));
    if (recover) answerOpenCalls(run.log);
    return ending.reason === 'done' ? ending : { ...ending, summary: progressOf(run.log.history) };
  }

  async function runToStop(signal: AbortSignal): Promise<RunResult> {
    let ending: Draft<'stop'>;
    try {
      const run = await untilAborted(createRun(signal), signal);
      ending = await withTimeLimit(run, (halt) => current?.controller.abort(halt), runTask);
      const note = ending.reason === 'done' && (await run.pieces.distil?.(log.history));
      if (note) log.append(note);
    } catch (error) {
      ending = endingOf(error, signal);
    }
    if (ending.reason !== 'done') deliverWaiting(log, { steering: true });
    const stop = log.append({ ...ending, partial: partial || undefined });
    await log.stored();
    return { stop, answer: stop.reason === 'done' ? log.history.findLast(isStep)?.text : undefined };
  }

  /** One piece of work at a time, which `stop` and the caller's signal can both end. */
  async function occupy<Result>(
    work: (signal: AbortSignal) => Promise<Result>,
    outer?: AbortSignal,
  ): Promise<Result | RunResult> {
    const controller = new AbortController();
    const signal = outer ? AbortSignal.any([outer, controller.signal]) : controller.signal;
    let end = (): void => {};
    current = { controller, ended: new Promise<void>((resolve) => (end = resolve)) };
    emit({ type: 'status', running: true });

    const done = work(signal);
    await done.finally(() => log.stored()).catch(() => {});
    const stopped = signal.aborted;
    // Withdraws any question that a background job still has open.
    controller.abort();
    current = undefined;
    end();
    // A message that came too late to steer is the next request. After Stop it waits in the log.
    if (deliverWaiting(log, { steering: false }) && !stopped) return occupy(runToStop, outer);
    emit({ type: 'status', running: false });
    return done;
  }

  const agent: Agent = {
    log,
    get running() {
      return current !== undefined;
    },
    async run(task, options) {
      if (current) throw new Error(BUSY);
      appendMessage(log, 'user', task);
      return agent.resume(options);
    },
    async resume({ signal } = {}) {
      if (current) throw new Error(BUSY);
      if (!lastOf(log.history, 'user'))
        throw new Error('There is nothing to continue. Send a message first.');
      return occupy(runToStop, signal);
    },
    steer: (message) => appendMessage(log, 'queued', message),
    send(message) {
      if (current) return appendMessage(log, 'queued', message);
      appendMessage(log, 'user', message);
      // It rejects only if a subscriber failed to store, and that subscriber knows.
      occupy(runToStop).catch(() => {});
    },
    async compact(focus) {
      if (current)
        throw new Error('A run is going on, and compacts by itself when it has to. Stop it first.');
      if (settingsOf(log.history).context === 'curated')
        throw new Error('The curated context needs no compaction.');
      await occupy(async (signal) => {
        const before = lastOf(log.history, 'compaction');
        await buildRequest(await untilAborted(createRun(signal), signal), { force: 'manual', focus });
        if (lastOf(log.history, 'compaction') === before) throw new Error('There is nothing to compact yet.');
      });
    },
    stop(reason) {
      current?.controller.abort(reason);
      return agent.idle();
    },
    async idle() {
      while (current) await current.ended;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
  return agent;
}
