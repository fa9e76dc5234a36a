import { messageOf } from '../../common/errors';
import { listOf } from '../../common/words';
import { filesOf, loadFiles } from '../harness/log/files';
import type { Log } from '../harness/log/log';
import { settingsOf } from '../harness/log/tree';
import { affectsProject, readProject } from '../harness/project';
import type { Project } from '../harness/project/project';
import type { Settings } from '../harness/settings';
import { Workspace } from '../harness/workspace';
import type { Sandbox } from '../sandbox/sandbox';
import type { Store } from '../store/store';
import { Jobs } from '../tools/commands/jobs';
import type { Live } from './live';
import type { Persistence } from './persist';

/** Changes made outside a tool call, or during a long one, are stored this soon. */
const CHECKPOINT_DELAY_MS = 250;

export interface MountParts {
  id: string;
  log: Log;
  store: Store;
  live: Live;
  persistence: Persistence;
  bootSandbox(choice: Settings['runtime']): Promise<Sandbox>;
}

/** A sandbox that holds one branch's files. A rewind, or a move to another runtime, makes a new one. */
export interface Mount {
  workspace: Workspace;
  jobs: Jobs;
  /** What the project's own files say. It is the same object until one of them changes. */
  project(): Promise<Project>;
  /** A checkpoint, if the sandbox has reported a change. */
  catchUp(): Promise<void>;
  /** Records the last changes, and stops following the sandbox. */
  release(): Promise<void>;
}

export async function mount(parts: MountParts, running?: Sandbox): Promise<Mount> {
  const { log, live, persistence } = parts;
  try {
    live.set({ sandbox: { status: 'booting', stage: 'Loading' }, jobs: [], ports: [] });
    const sandbox = running ?? (await parts.bootSandbox(settingsOf(log.history).runtime));
    await restoreFiles(parts, sandbox);
    const mounted = await follow(new Workspace(sandbox, log, persistence.onLayer), log, live);
    await mounted.project();
    live.set({ sandbox: { status: 'ready', info: sandbox.info } });
    return mounted;
  } catch (error) {
    live.set({ sandbox: { status: 'failed', message: messageOf(error) } });
    throw error;
  }
}

async function restoreFiles(
  { id, log, store, live, persistence }: MountParts,
  sandbox: Sandbox,
): Promise<void> {
  await persistence.flushed();
  const files = filesOf(log.history);
  const { changes, missing } = await loadFiles(files, (hashes) => store.readBlobs(hashes));
  // The layer is not rewound, so it may hold packages of a folder that this branch does not have.
  const layer = (await store.readLayer(id)).filter(({ path }) => {
    const home = path.replace(/(^|\/)(node_modules|\.git)(\/.*|$)/s, '');
    return home === '' || files.get(home)?.kind === 'folder';
  });
  await sandbox.files.reset([...changes, ...layer]);
  if (missing.length > 0) live.warn(`The stored contents of these files are gone: ${listOf(missing)}.`);
}

async function follow(workspace: Workspace, log: Log, live: Live): Promise<Mount> {
  const { sandbox } = workspace;
  let released = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let reading: Promise<Project> | undefined;

  const project = (): Promise<Project> => {
    if (reading) return reading;
    const paths = [...workspace.files].flatMap(([path, { kind }]) => (kind === 'folder' ? [] : [path]));
    reading = readProject(sandbox.files, paths, sandbox.info.runtime).then((read) => {
      if (!released) live.set({ project: read });
      return read;
    });
    return reading;
  };
  const unsubscribe = log.subscribe((entry) => {
    if (entry.type !== 'checkpoint' || !entry.changes.some(({ path }) => affectsProject(path))) return;
    reading = undefined;
    project().catch(() => (reading = undefined));
  });

  const catchUp = async (): Promise<void> => {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    await workspace.checkpoint();
  };
  await sandbox.files.watch(() => {
    if (!released)
      timer ??= setTimeout(
        () => catchUp().catch((error) => live.warn(messageOf(error))),
        CHECKPOINT_DELAY_MS,
      );
  });
  await sandbox.ports.watch((ports) => live.set({ ports }));

  return {
    workspace,
    jobs: new Jobs((jobs) => released || live.set({ jobs })),
    project,
    catchUp,
    async release() {
      released = true;
      unsubscribe();
      clearTimeout(timer);
      await workspace.close();
    },
  };
}
