import * as z from 'zod';
import { messageOf } from '../../common/errors';
import { createQueue } from '../../common/queue';
import { createAgent } from '../harness/agent';
import { filesOf, sameRecord, type RecordChange } from '../harness/log/files';
import { Log } from '../harness/log/log';
import { lastOf, settingsOf } from '../harness/log/tree';
import { isPythonProject } from '../harness/project/python';
import { rewindKeepingGuards, undoMessage } from '../harness/rewind';
import { Settings } from '../harness/settings';
import type { Calls } from '../../common/rpc';
import { Halt } from '../harness/stop/ending';
import type { Tool } from '../harness/tool';
import type { Model } from '../model/model';
import { approvedPackages, packageSource } from '../packages/package-source';
import type { FileChange, Sandbox } from '../sandbox/sandbox';
import { loadScript } from '../scripts';
import { storeError } from '../store/errors';
import { pastSessions } from '../store/past-sessions';
import type { Store } from '../store/store';
import { BUILT_IN_TOOLS, codingTools } from '../tools/coding-tools';
import { runUserJob } from '../tools/commands/user-job';
import { mentionWarnings, withMentionedFiles } from '../tools/files/mentions';
import { Live } from './live';
import { mcpConnections } from './mcp-connections';
import type { ModelSource } from './models';
import { mount, type Mount } from './mount';
import { openSubagentLog, persistTo } from './persist';
import type { PageCalls, Update, WorkerCalls } from './protocol';
import { Questions } from './questions';
import { storageProblem } from './session';

/** Assumed while no model can be reached to tell its own. */
const SMALL_WINDOW = 8_192;

export interface HostOptions {
  id: string;
  token: string;
  store: Store;
  page: Pick<Calls<PageCalls>, 'preferences' | 'outsideEdits'>;
  modelFor: ModelSource;
  bootSandbox(choice: Settings['runtime']): Promise<Sandbox>;
  post(update: Update): void;
}

/** Opens a stored session for writing, and answers a front end's intents. It needs no browser. */
export async function hostSession(options: HostOptions): Promise<WorkerCalls> {
  const { id, store, page, modelFor } = options;
  const [record, entries] = await Promise.all([store.getSession(id), store.readEntries(id)]);
  if (!record) throw storeError('NoSessionError');

  const log = new Log(entries, async (hash) => (await store.readBlobs([hash]))[0]);
  const live = new Live(entries.length, options.post);
  const settings = (): Settings => settingsOf(log.history);

  function onFailure(error: unknown): void {
    live.set({ problem: storageProblem(error) });
    void agent.stop(new Halt({ type: 'stop', reason: 'error', message: messageOf(error) }));
  }
  const persistence = persistTo(store, id, options.token, {
    onStored: (stored) => live.stored(stored),
    onFailure,
  });
  log.subscribe(persistence.onEntry, persistence.flushed);

  async function boot(): Promise<Sandbox> {
    const { runtime } = settings();
    if (runtime !== 'auto' || !isPythonProject([...filesOf(log.history).keys()]))
      return options.bootSandbox(runtime);
    const sandbox = await options.bootSandbox('embedded');
    const fallbackReason = 'This is a Python project, and only the embedded runtime has pip and pytest.';
    return { ...sandbox, info: { ...sandbox.info, fallbackReason } };
  }

  let mounting: Promise<Mount> | undefined;
  function remount(running?: Sandbox): Promise<Mount> {
    live.set({ sandbox: { status: 'booting', stage: 'Loading' }, jobs: [], ports: [] });
    const attempt = (mounting = Promise.resolve(running ?? boot()).then((sandbox) =>
      mount(sandbox, { id, log, store, live, persistence }),
    ));
    attempt.then(
      ({ workspace }) => live.set({ sandbox: { status: 'ready', info: workspace.sandbox.info } }),
      (error) => {
        live.set({ sandbox: { status: 'failed', message: messageOf(error) } });
        // A failed boot is tried again when the sandbox is next needed.
        if (mounting === attempt) mounting = undefined;
      },
    );
    return attempt;
  }
  const mounted = (): Promise<Mount> => mounting ?? remount();

  const connectServers = mcpConnections();
  let mcpFailures: string[] = [];
  async function mcpTools(signal: AbortSignal): Promise<Tool[]> {
    const found = await connectServers(settings().mcpServers, signal);
    const listed = found.flatMap(({ server, tools }) =>
      tools.map(({ name, description }) => ({ name, description, server })),
    );
    const failures = found.flatMap(({ failure }) => failure ?? []);
    const others = live.state.warnings.filter((warning) => !mcpFailures.includes(warning));
    mcpFailures = failures;
    live.set({ tools: [...BUILT_IN_TOOLS, ...listed], warnings: [...others, ...failures] });
    return found.flatMap(({ tools }) => tools);
  }

  const questions = new Questions((question) => live.set({ question }));
  let model: Model | undefined;
  const agent = createAgent({
    log,
    user: questions.user,
    async model() {
      model = await modelFor(settings().model);
      live.set({ model: model.info });
      return model;
    },
    sandbox: currentWorkspace,
    prices: async () => (await page.preferences()).prices,
    async tools(signal) {
      const [{ jobs }, { servers, env }, mcp] = await Promise.all([
        mounted(),
        page.preferences(),
        mcpTools(signal),
      ]);
      const builtIn = codingTools({
        jobs,
        hostFor: (context) => ({ env, fetchPackage: approvedPackages(store, servers, context) }),
        isListening: (port) => live.state.ports.some((open) => open.port === port),
        pastSessions: () => pastSessions(store, record),
      });
      return [...builtIn, ...mcp];
    },
    subagents: { openLog: (start) => openSubagentLog(start, { store, record, log, onFailure }) },
  });
  agent.subscribe((event) => {
    // A run may have learnt the real size of the model's window.
    if (event.type === 'status' && model) live.set({ model: model.info });
    live.show(event);
  });

  /** Changes to the session happen one after another, each stored before its caller hears back. */
  const queue = createQueue();
  const inTurn: typeof queue = (change) =>
    queue(async () => {
      await persistence.flushed();
      const result = await change();
      return persistence.flushed().then(() => result);
    });

  async function edit(changes: FileChange[], expected: RecordChange[] = []): Promise<void> {
    if (changes.length === 0) return;
    const { workspace } = await mounted();
    if (expected.length > 0) await workspace.checkpoint();
    const stale = expected.find(
      ({ path, record }) => !sameRecord(workspace.files.get(path), record ?? undefined),
    );
    if (stale) throw new Error(`${stale.path} has just changed, so your edit was not saved over it.`);
    await workspace.edit(changes);
    live.set({ edits: live.state.edits + 1 });
  }

  /** Asked anew for each run: the page withholds files too, as they are dropped in or turn up on disk. */
  async function currentWorkspace(): Promise<Mount['workspace']> {
    const [{ workspace }, current] = await Promise.all([mounted(), store.getSession(id)]);
    workspace.withheld = current?.withheld ?? [];
    return workspace;
  }

  /** Stops all that runs, lets `change` move the log, and fills a sandbox from where the log then stands. */
  async function move<Result>(change: () => Result | Promise<Result>): Promise<Result> {
    await agent.stop();
    const { runtime } = settings();
    const old = await mounting?.catch(() => undefined);
    await old?.release().catch((error) => live.warn(messageOf(error)));
    try {
      const result = await change();
      if (log.entries.some((entry) => entry.type === 'checkpoint' && entry.admitted))
        await (await import('./admission')).withholdAsOnBranch(store, id, log);
      return result;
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
    send: ({ model, ...sent }) =>
      inTurn(async () => {
        if (model && !settings().model) log.append({ type: 'config', settings: { ...settings(), model } });
        await edit(await page.outsideEdits());
        const withheld = (await store.getSession(id))?.withheld ?? [];
        agent.send(await withMentionedFiles(sent, log, windowOfModel));
        for (const text of mentionWarnings(sent.text, log.history, withheld))
          log.append({ type: 'warning', text });
      }),
    resume: () =>
      inTurn(async () => {
        if (!lastOf(log.history, 'user'))
          throw new Error('There is nothing to continue. Send a message first.');
        await edit(await page.outsideEdits());
        // The page follows the run through its updates.
        if (!agent.running) agent.resume().catch(() => {});
      }),
    stop: () => agent.stop(),
    idle: () => queue(() => {}).then(agent.idle),
    answer: async (questionId, answer) => questions.answer(questionId, answer),
    compact: (focus) => persistence.flushed().then(() => agent.compact(focus)),
    configure: (change) =>
      inTurn(async () => {
        const next = Settings.safeParse({ ...settings(), ...change });
        if (!next.success) throw new Error(`The settings were not changed. ${z.prettifyError(next.error)}`);
        const append = (): void => void log.append({ type: 'config', settings: next.data });
        if (next.data.runtime === settings().runtime) append();
        else await move(append);
        if (change.mcpServers) void mcpTools(new AbortController().signal);
      }),
    editFiles: (changes, expected) => inTurn(() => edit(changes, expected)),
    admit: (paths) =>
      inTurn(async () => {
        const [files, { workspace }] = await Promise.all([store.readWithheld(id, paths), mounted()]);
        const { admitToGit } = await import('./admission');
        await workspace.edit([...files, ...(await admitToGit(files, workspace.sandbox.files))], {
          admitted: true,
        });
        await persistence.flushed();
        await store.releaseWithheld(id, paths);
        workspace.withheld = workspace.withheld.filter((path) => !paths.includes(path));
      }),
    rewind: (entryId) => inTurn(() => move(() => rewindKeepingGuards(log, entryId))),
    undo: (messageId) =>
      inTurn(() =>
        move(async () => {
          await persistence.flushed();
          const { kept, layer } = undoMessage(log, messageId, await store.readLayer(id));
          persistence.onLayer(layer);
          return kept;
        }),
      ),
    forgetNote: (note) => inTurn(() => void log.append({ type: 'forget', note })),
    async runJob(line) {
      const { workspace, jobs } = await mounted();
      const ended = await runUserJob(workspace.sandbox, jobs, line, { fetchPackage: calls.fetchPackage });
      await workspace.checkpoint().then(persistence.flushed);
      return ended;
    },
    readJob: async (job) => (await mounted()).jobs.output(job),
    killJob: async (job) => (await mounted()).jobs.kill(job),
    fetchPackage: async (request) => packageSource(store, (await page.preferences()).servers)(request),
    terminalJobs: async (method, args) => (await mounted()).jobs.terminal(method, args),
    async finish() {
      await agent.stop();
      if (live.state.sandbox.status === 'ready') await (await mounted()).release();
      await persistence.flushed();
    },
  };

  live.set({ tools: BUILT_IN_TOOLS });
  if (settings().mcpServers.length > 0) void mcpTools(new AbortController().signal);
  void remount().catch(() => {});
  const choice = settings().model;
  const opening =
    record.origin === 'demo' && choice?.kind === 'scripted' && (await loadScript(choice.script))?.task;
  if (opening && !lastOf(entries, 'user')) await calls.send({ text: opening });
  return calls;
}
