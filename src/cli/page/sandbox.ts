import { createSession, withoutCredentials } from '../../projects/new-session';
import { bootSandbox } from '../../sandbox/boot';
import { load } from '../../sandbox/load';
import { exposeSandbox } from '../../sandbox/remote';
import { memoryTables } from '../../store/memory';
import { storedFiles } from '../../store/stored-files';
import { tableStore } from '../../store/table-store';
import type { JobResult, Routes, SandboxJob } from '../protocol';
import { messagePump } from '../pump';
import { ask } from './host';
import { receiveProject } from './receive';

/** Serves a sandbox to the program that started this browser, until that releases it. */
export async function serveSandbox({ admit }: SandboxJob, routes: Routes): Promise<JobResult> {
  const [sandbox, project] = await Promise.all([bootSandbox('embedded'), receiveProject(routes)]);
  // Through a session, so that secrets are withheld just as they are from the app's agent.
  const store = tableStore(memoryTables());
  const { id, withheld } = await createSession(store, {
    project: '',
    origin: 'folder',
    files: project.files.splice(0),
    admit,
  });
  const history = await store.readEntries(id);
  let unread: typeof project | undefined = project;
  await load(sandbox.files, {
    async *batches() {
      yield* storedFiles(store, id, history);
      const { packages } = unread ?? (await receiveProject(routes));
      unread = undefined;
      for await (const batch of packages) yield batch.map(withoutCredentials);
    },
  });
  await ask('withheld', withheld);

  const { port1, port2 } = new MessageChannel();
  exposeSandbox(sandbox, port2);
  const outgoing = messagePump(port1);
  await Promise.race([
    forever(async () => ask('deliver', await outgoing())),
    forever(async () => (await ask('receive')).forEach((message) => port1.postMessage(message))),
    ask('released'),
  ]);
  return { exitCode: 0 };
}

async function forever(work: () => Promise<void>): Promise<never> {
  for (;;) await work();
}
