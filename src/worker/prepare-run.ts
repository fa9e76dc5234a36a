import { clamp } from '../harness/context/clamp';
import { grantRules } from '../harness/grant';
import { Log } from '../harness/log/log';
import { settingsOf } from '../harness/log/tree';
import { Meter } from '../harness/meter';
import { createPolicy } from '../harness/policy';
import type { Run } from '../harness/run';
import type { Settings } from '../harness/settings';
import { costOf } from '../harness/trace/cost';
import type { Calls } from '../../common/rpc';
import { pastSessions } from '../store/past-sessions';
import type { SessionRecord, Store } from '../store/store';
import { assembleRun, type Shared } from './assemble';
import type { Live } from './live';
import type { McpTools } from './mcp-connections';
import type { ModelSource } from './models';
import type { Mount } from './mount';
import { approvedPackages } from '../packages/package-source';
import { persistTo } from './persist';
import type { PageCalls } from './protocol';
import type { Questions } from './questions';

/** What lasts as long as a session is open. */
export interface SessionParts {
  record: SessionRecord;
  log: Log;
  store: Store;
  live: Live;
  questions: Questions;
  page: Pick<Calls<PageCalls>, 'preferences'>;
  modelFor: ModelSource;
  mcpTools(signal: AbortSignal): Promise<McpTools['tools']>;
  mounted(): Promise<Mount>;
  /** A write failed, and nothing more may happen. */
  onStorageFailure(error: unknown): void;
}

/** Gathers all that a run needs, as the settings now stand. */
export async function prepareRun(
  parts: SessionParts,
  catchUp: Run['catchUp'],
  signal: AbortSignal,
): Promise<Run> {
  const { record, log, store, live, questions } = parts;
  const settings = (): Settings => settingsOf(log.history);
  const [model, { workspace, jobs, project }, { registry, prices }, mcp] = await Promise.all([
    parts.modelFor(settings().model),
    parts.mounted(),
    parts.page.preferences(),
    parts.mcpTools(signal),
  ]);
  live.set({ model: model.info });

  const { files, info } = workspace.sandbox;
  await workspace.checkpoint();
  const { policy, mayStart } = await createPolicy({ settings, network: info.network, files, log });

  const shared: Shared = {
    model,
    workspace,
    project,
    policy,
    signal,
    settings,
    meter: new Meter((called, usage) => costOf(called, usage, prices)),
    mcpTools: mcp.map(({ tool }) => tool),
    shell: {
      jobs,
      hostFor: (context) => ({ mayStart, fetchPackage: approvedPackages(store, registry, context) }),
      isListening: (port) => live.state.ports.some((open) => open.port === port),
    },
    pastSessions: () => pastSessions(store, record),
    userFor: (task) => questions.user(task),
    grant: (rules) => grantRules(log, rules),
    openSubagentLog: (parent, task) => openSubagentLog(parts, parent, task),
  };
  return assembleRun(shared, {
    session: record.id,
    log,
    catchUp,
    onOutput: (callId, text) => live.print(callId, text),
    onStream: (request, event) => live.stream(request.id, request.purpose, event),
  });
}

async function openSubagentLog(
  { store, record, log: rootLog, onStorageFailure }: SessionParts,
  parent: NonNullable<SessionRecord['parent']>,
  task: string,
): ReturnType<Shared['openSubagentLog']> {
  const title = clamp(task, 200).split('\n')[0] ?? '';
  const { id } = await store.createSession({
    title,
    project: record.project,
    origin: 'subagent',
    parent,
    entries: [],
    blobs: [],
  });
  const persistence = persistTo(store, id, await store.claim(id), { onFailure: onStorageFailure });
  const log = new Log([], rootLog.readBlob);
  // Its changes to files are checkpointed in the root log, so it is stored only once that is.
  log.subscribe(async (entry, blobs) => {
    await rootLog.stored();
    await Promise.all([persistence.onEntry(entry, blobs), persistence.flushed()]);
  });
  return { session: id, log };
}
