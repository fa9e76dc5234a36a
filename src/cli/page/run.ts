import type { JobResult, Routes, RunJob } from '../protocol';
import { messageOf } from '../../../common/errors';
import type { Entry, History } from '../../harness/log/entry';
import { changesBetween, filesOf, loadFiles } from '../../harness/log/files';
import { isGitPath } from '../../harness/log/layer';
import { lastOf } from '../../harness/log/tree';
import type { Settings } from '../../harness/settings';
import { endpointFromUrl, type Endpoint } from '../../model/endpoint';
import { createSession } from '../../projects/new-session';
import { byPath } from '../../projects/paths';
import type { FileChange } from '../../sandbox/sandbox';
import { openStore } from '../../store/open';
import type { SessionRecord, Store } from '../../store/store';
import { storedLayer } from '../../store/stored-files';
import { openSession } from '../../worker/client';
import type { Question, Session } from '../../worker/session';
import { ask, send } from './host';
import { receiveProject } from './receive';
import { sendWork, workOfChanges, type Work } from './send-work';

export async function run(job: RunJob, routes: Routes): Promise<JobResult> {
  let endpoint: Endpoint;
  try {
    endpoint = { ...endpointFromUrl(job.url, job.model, job.api), contextWindow: job.contextWindow };
  } catch (error) {
    return { error: `--url: ${messageOf(error)}`, usage: true };
  }
  const settings: Partial<Settings> = {
    model: { kind: 'endpoint', endpoint: endpoint.id, name: endpoint.model },
    runtime: 'embedded',
    mode: job.yes ? 'auto' : 'ask',
    maxSteps: job.maxSteps,
  };
  const { servers, key } = job;
  const store = await openStore();
  const { record, givenPackages } = await importFolder(store, job, routes, settings);
  const { id, withheld } = record;
  if (withheld.length > 0) await ask('withheld', withheld);

  const session = await openSession(id, {
    endpoint: { endpoint, key },
    servers,
    env: job.env,
    relay: routes.relay,
  });
  const exports = job.export ? await import('../../share/sessions/export-sessions') : undefined;
  const linesFor = exports?.exportAsItGrows(store, record);
  // A step is exported before it is shown, so that whatever ends the run, all that the user saw is in the file.
  const reported = report(
    session,
    job,
    async (entries) => linesFor && send(routes.export, await linesFor(entries)),
  );
  void ask('interrupted').then(() => session.stop());
  await session.send({ text: job.task });
  await session.idle();
  await reported();

  const { history, problem } = session.state;
  if (exports) await send(routes.export, await exports.exportSessions(store, id), 'PUT');
  if (problem) return { error: problem.message };
  if (job.write || job.bundle) await sendWork(job, routes, await workIn(store, id, history, givenPackages));
  return { exitCode: lastOf(history, 'stop')?.reason === 'done' ? 0 : 1 };
}

/** Chromium's buffers can be given up at once. Our TypeScript library is older than that. */
type Freeable = ArrayBuffer & { transfer(length: number): ArrayBuffer };

/** The store is all that keeps the files afterwards. */
async function importFolder(
  store: Store,
  { project, admit }: RunJob,
  routes: Routes,
  settings: Partial<Settings>,
): Promise<{ record: SessionRecord; givenPackages: string[] }> {
  const received = await receiveProject(routes);
  const givenPackages: string[] = [];
  async function* packages(): AsyncGenerator<FileChange[]> {
    for await (const batch of received.packages) {
      for (const { path } of batch) givenPackages.push(path);
      yield batch;
    }
  }
  const files = received.files.splice(0);
  const start = { project, files, packages: packages(), settings, admit };
  const record = await createSession(store, { ...start, origin: 'folder' });
  // An idle page may not collect its garbage for a long time, and the sandbox is about to need the room.
  for (const { node } of files) if (node?.kind === 'file') (node.bytes.buffer as Freeable).transfer(0);
  return { record, givenPackages };
}

async function workIn(store: Store, id: string, history: History, givenPackages: string[]): Promise<Work> {
  const imported = filesOf(history.slice(0, history.findIndex(({ type }) => type === 'checkpoint') + 1));
  const changes = changesBetween(imported, filesOf(history));
  const changed = new Map(changes.flatMap(({ path, record }) => (record ? [[path, record]] : [])));
  // The rows of the import come first, and belong to no checkpoint.
  const rows: FileChange[][] = [];
  for (let position = (await store.countLayerRows(id)) - 1; position >= 0; position--) {
    const row = await store.readLayerRow(id, position);
    if (!row[0]?.checkpoint) break;
    rows.unshift(row);
  }
  const layer = workOfChanges(givenPackages, rows.flat());
  const written = [...(await loadFiles(changed, store.readBlobs)).changes, ...layer.written];
  async function repositories(): Promise<FileChange[]> {
    const found: FileChange[] = [];
    for await (const batch of storedLayer(store, id))
      found.push(...batch.filter(({ path }) => isGitPath(path)));
    return found.sort(byPath);
  }
  const deleted = changes.flatMap(({ path, record }) => (record ? [] : [path]));
  return { written, deleted: [...deleted, ...layer.deleted], repositories };
}

/** Tells the command line what happens, in order, and brings back its answers. The result waits for that. */
function report(
  session: Session,
  { yes }: RunJob,
  save: (entries: Entry[]) => Promise<unknown>,
): () => Promise<unknown> {
  let told: Promise<unknown> = Promise.resolve();
  const tell = (message: () => Promise<unknown>): void => void (told = told.then(message));
  const seen = new Set<string>();
  const isNew = (key: string): boolean => !seen.has(key) && Boolean(seen.add(key));
  let count = 0;

  async function answer(question: Question): Promise<void> {
    if (question.kind === 'plan') return session.answer(question.id, { steps: question.steps });
    return session.answer(question.id, yes ? { answer: 'once' } : await ask('approve', question));
  }

  session.subscribe(({ entries, question, warnings, streaming }) => {
    const fresh = entries.slice(count);
    count = entries.length;
    if (fresh.length > 0) tell(() => save(fresh).then(() => ask('entries', fresh)));
    for (const warning of warnings.filter(isNew)) tell(() => ask('warn', warning));
    const status = streaming?.status;
    if (status?.type === 'retry' && isNew(`${count} ${status.attempt}`)) {
      tell(() => ask('warn', `The request failed, and will be tried again. ${status.reason}`));
    }
    // A question that Ctrl-C has withdrawn takes no answer.
    if (question && isNew(question.id)) void told.then(() => answer(question)).catch(() => {});
  });
  return () => told;
}
