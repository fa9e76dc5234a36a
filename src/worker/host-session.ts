import * as z from 'zod';
import { messageOf } from '../../common/errors';
import { Log } from '../harness/log/log';
import { lastOf, settingsOf } from '../harness/log/tree';
import { closeOpenRun } from '../harness/recover';
import { rewindKeepingGuards } from '../harness/rewind';
import { Halt } from '../harness/run-task';
import { Settings } from '../harness/settings';
import type { Calls } from '../../common/rpc';
import type { FileChange, Sandbox } from '../sandbox/sandbox';
import type { Store } from '../store/store';
import { readMessage } from './incoming';
import { Live } from './live';
import { mcpConnections, type McpTools } from './mcp-connections';
import type { ModelSource } from './models';
import { mount, type Mount } from './mount';
import { packageSource } from '../packages/package-source';
import { persistTo } from './persist';
import type { PageCalls, Update, WorkerCalls } from './protocol';
import { Questions } from './questions';
import { Runner } from './runner';
import { SCRIPTS } from '../scripts';
import { storageProblem } from './session';
import { BUILT_IN_TOOLS } from './toolbox';

/** Assumed while no model can be reached to tell its own. */
const SMALL_WINDOW = 8_192;

export interface HostParts {
  id: string;
  token: string;
  store: Store;
  page: Pick<Calls<PageCalls>, 'preferences' | 'outsideEdits'>;
  modelFor: ModelSource;
  bootSandbox(choice: Settings['runtime']): Promise<Sandbox>;
  post(update: Update): void;
}

/** Opens a stored session for writing, and answers a front end's intents. It needs no browser. */
export async function hostSession(parts: HostParts): Promise<WorkerCalls> {
  const { id, store, page, modelFor } = parts;
  const [record, entries] = await Promise.all([store.getSession(id), store.readEntries(id)]);
  if (!record) throw new Error('This session is no longer in this browser.');

  const log = new Log(entries, async (hash) => (await store.readBlobs([hash]))[0]);
  const live = new Live(entries.length, parts.post);
  const settings = (): Settings => settingsOf(log.history);

  function onStorageFailure(error: unknown): void {
    live.set({ problem: storageProblem(error) });
    void runner.stop(new Halt({ type: 'stop', reason: 'error', message: messageOf(error) }));
  }
  const persistence = persistTo(store, id, parts.token, {
    onStored: (stored) => live.stored(stored),
    onFailure: onStorageFailure,
  });
  log.subscribe(persistence.onEntry, persistence.flushed);
  closeOpenRun(log);

  let mounting: Promise<Mount> | undefined;
  function remount(running?: Sandbox): Promise<Mount> {
    const attempt = (mounting = mount({ ...parts, log, live, persistence }, running));
    // A failed boot is tried again when the sandbox is next needed.
    attempt.catch(() => mounting === attempt && (mounting = undefined));
    return attempt;
  }
  const mounted = (): Promise<Mount> => mounting ?? remount();

  const connectServers = mcpConnections();
  let mcpFailures: string[] = [];
  async function mcpTools(signal: AbortSignal): Promise<McpTools['tools']> {
    const { tools, failures } = await connectServers(settings().mcpServers, signal);
    const listed = tools.map(({ tool: { name, description }, server }) => ({ name, description, server }));
    const warnings = [
      ...live.state.warnings.filter((warning) => !mcpFailures.includes(warning)),
      ...failures,
    ];
    mcpFailures = failures;
    live.set({ tools: [...BUILT_IN_TOOLS, ...listed], warnings });
    return tools;
  }

  const questions = new Questions((question) => live.set({ question }));
  const runner = new Runner({
    record,
    log,
    store,
    live,
    questions,
    page,
    modelFor,
    mcpTools,
    mounted,
    onStorageFailure,
  });

  /** Changes to the session happen one after another, each stored before its caller hears back. */
  let lastChange: Promise<unknown> = Promise.resolve();
  function inTurn(change: () => void | Promise<void>): Promise<void> {
    const done = lastChange.then(persistence.flushed).then(change).then(persistence.flushed);
    lastChange = done.catch(() => {});
    return done;
  }

  async function edit(changes: FileChange[]): Promise<void> {
    if (changes.length > 0) await (await mounted()).workspace.edit(changes);
  }

  /** Stops all that runs, lets `change` move the log, and fills a sandbox from where the log then stands. */
  async function move(change: () => void): Promise<void> {
    await runner.stop();
    const { runtime } = settings();
    const old = await mounting?.catch(() => undefined);
    await old?.release().catch((error) => live.warn(messageOf(error)));
    try {
      change();
    } finally {
      await remount(settings().runtime === runtime ? old?.workspace.sandbox : undefined);
    }
  }

  const windowOfModel = (): Promise<number> =>
    modelFor(settings().model).then(
      ({ info }) => info.contextWindow,
      () => SMALL_WINDOW,
    );

  const calls: WorkerCalls = {
    send: (message) =>
      inTurn(async () => {
        await edit(await page.outsideEdits());
        runner.send(await readMessage(message, log, windowOfModel));
      }),
    resume: () =>
      inTurn(async () => {
        if (!lastOf(log.history, 'user'))
          throw new Error('There is nothing to continue. Send a message first.');
        await edit(await page.outsideEdits());
        runner.resume();
      }),
    stop: () => runner.stop(),
    idle: () => lastChange.then(() => runner.idle()),
    answer: async (questionId, answer) => questions.answer(questionId, answer),
    compact: () => persistence.flushed().then(() => runner.compact()),
    configure: (change) =>
      inTurn(async () => {
        const next = Settings.safeParse({ ...settings(), ...change });
        if (!next.success) throw new Error(`The settings were not changed. ${z.prettifyError(next.error)}`);
        const append = (): void => void log.append({ type: 'config', settings: next.data });
        if (next.data.runtime === settings().runtime) append();
        else await move(append);
        if (change.mcpServers) void mcpTools(new AbortController().signal);
      }),
    editFiles: (changes) => inTurn(() => edit(changes)),
    admit: (paths) =>
      inTurn(async () => {
        await edit(await store.readWithheld(id, paths));
        await persistence.flushed();
        await store.releaseWithheld(id, paths);
      }),
    rewind: (entryId) => inTurn(() => move(() => rewindKeepingGuards(log, entryId))),
    forgetNote: (note) => inTurn(() => void log.append({ type: 'forget', note })),
    readJob: async (job) => (await mounted()).jobs.output(job),
    killJob: async (job) => (await mounted()).jobs.kill(job),
    fetchPackage: async (request) => packageSource(store, (await page.preferences()).registry)(request),
    async finish() {
      await runner.stop();
      if (live.state.sandbox.status === 'ready') await (await mounted()).release();
      await persistence.flushed();
    },
  };

  live.set({ tools: BUILT_IN_TOOLS });
  void remount().catch(() => {});
  const { model } = settings();
  const opening = record.origin === 'demo' && model?.kind === 'scripted' && SCRIPTS.get(model.script)?.task;
  if (opening && !lastOf(entries, 'user')) await calls.send({ text: opening });
  return calls;
}
