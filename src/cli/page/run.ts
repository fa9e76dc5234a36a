import type { JobResult, Routes, RunJob } from '../protocol';
import { messageOf } from '../../../common/errors';
import type { Entry } from '../../harness/log/entry';
import { filesOf, loadFiles } from '../../harness/log/files';
import { lastOf } from '../../harness/log/tree';
import type { Settings } from '../../harness/settings';
import { endpointFromUrl, type Endpoint } from '../../model/endpoint';
import { createSession } from '../../projects/new-session';
import { openStore } from '../../store/open';
import { openSession } from '../../worker/client';
import type { Question, Session } from '../../worker/session';
import { ask, receiveFiles, send, sendWork } from './host';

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
  const [store, files] = await Promise.all([openStore(), receiveFiles(routes)]);
  const { project, admit, registry, key } = job;
  const record = await createSession(store, { project, origin: 'folder', files, settings, admit });
  const { id, withheld } = record;
  if (withheld.length > 0) await ask('withheld', withheld);

  const session = await openSession(id, { endpoint: { endpoint, key }, registry, relay: routes.relay });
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
  if (job.write || job.bundle) {
    const { changes } = await loadFiles(filesOf(history), store.readBlobs);
    const given = files.filter(({ path }) => !withheld.includes(path));
    await sendWork(job, routes, given, [...changes, ...(await store.readLayer(id))]);
  }
  return { exitCode: lastOf(history, 'stop')?.reason === 'done' ? 0 : 1 };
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
