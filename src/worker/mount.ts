import { messageOf } from '../../common/errors';
import { listOf } from '../../common/words';
import type { Log } from '../harness/log/log';
import { Workspace } from '../harness/workspace';
import { load } from '../sandbox/load';
import type { Sandbox } from '../sandbox/sandbox';
import type { Store } from '../store/store';
import { storedFiles } from '../store/stored-files';
import { Jobs } from '../tools/commands/jobs';
import type { Live } from './live';
import type { Persistence } from './persist';

/** A sandbox that holds one branch's files. A rewind, or a move to another runtime, makes a new one. */
export interface Mount {
  workspace: Workspace;
  jobs: Jobs;
  /** Records the last changes, and stops following the sandbox. */
  release(): Promise<void>;
}

/** Fills a sandbox from the store, and keeps the page told of its project, ports and jobs. */
export async function mount(
  sandbox: Sandbox,
  session: { id: string; log: Log; store: Store; live: Live; persistence: Persistence },
): Promise<Mount> {
  const { id, log, store, live, persistence } = session;
  const missing: string[] = [];
  await load(sandbox.files, {
    followsChanges: true,
    async *batches() {
      await persistence.flushed();
      yield* storedFiles(store, id, log.history, (paths) => missing.push(...paths));
    },
  });
  if (missing.length > 0) live.warn(`The stored contents of these files are gone: ${listOf(missing)}.`);

  const workspace = new Workspace(sandbox, log, persistence.onLayer);
  let released = false;
  async function showProject(): Promise<void> {
    const project = await workspace.project();
    if (!released && project !== live.state.project) live.set({ project });
  }
  const unsubscribe = log.subscribe(({ type }) => {
    if (type === 'checkpoint') showProject().catch(() => {});
  });
  await workspace.watch((error) => live.warn(messageOf(error)));
  await sandbox.ports.watch((ports) => live.set({ ports }));
  await showProject();

  return {
    workspace,
    jobs: new Jobs((jobs) => released || live.set({ jobs })),
    async release() {
      released = true;
      unsubscribe();
      await workspace.close();
    },
  };
}
