import { ownBytes } from '../../../common/bytes.ts';
import {
  WORKSPACE,
  type BootOptions,
  type FileChange,
  type OpenPort,
  type Sandbox,
  type SandboxInfo,
  type SpawnOptions,
} from '../sandbox.ts';
import { encode, NO_BYTES } from '../../../runtime/kernel/bytes.ts';
import { openFrame, type Frame } from './frame.ts';
import { KnownFiles } from './known-files.ts';
import { killedBy, type Job, type PageApi, type SupervisorApi } from '../../../runtime/kernel/protocol.ts';
import { methodsOf, type Calls } from '../../../common/rpc.ts';

const INFO: SandboxInfo = {
  runtime: 'embedded',
  network: 'closed',
  abilities:
    'The sandbox has bash, git, jq, npm and Node 20 (TypeScript, Jest and Vitest tests run). ' +
    'It has no network, Python, native addons or bundlers.',
};

const CRASHED =
  '\nThe command was ended: the sandbox crashed, most likely out of memory. ' +
  'It has been restarted with the files as last saved.\n';

/** Starts the embedded runtime. It needs a document, so it runs on the page's main thread. */
export async function bootEmbedded({ onProgress }: BootOptions): Promise<Sandbox> {
  const jobs = new Map<number, SpawnOptions>();
  const known = new KnownFiles();
  /** Made by the page or by a finished command and not yet taken, so still owed to `takeChanges` after a crash. */
  let untaken: FileChange[][] = [];
  let nextJob = 0;
  let openPorts: OpenPort[] = [];
  let onFiles: (() => void) | undefined;
  let onPorts: ((open: OpenPort[]) => void) | undefined;
  let changesWaiting = false;
  let crashes = 0;

  const page: Omit<PageApi, 'script'> = {
    output: (id, stream, bytes) => stream !== 'message' && jobs.get(id)?.onOutput(stream, bytes),
    listening: (id, port) => jobs.get(id)?.onListen?.(port),
    mayStart: async (id, argv, cwd) => jobs.get(id)?.mayStart?.(argv, cwd),
    async fetchPackage(id, request) {
      const bytes = await jobs.get(id)?.fetchPackage?.(request);
      if (!bytes) throw new Error('Packages cannot be installed from this command.');
      return bytes;
    },
    filesChanged() {
      changesWaiting = true;
      onFiles?.();
    },
    portsChanged(open) {
      openPorts = open;
      onPorts?.(open);
    },
  };

  async function restart(crashed: Promise<Frame>): Promise<Frame> {
    crashes++;
    (await crashed).close(new Error('The sandbox crashed.'));
    for (const job of jobs.values()) job.onOutput('stderr', encode(CRASHED));
    page.portsChanged([]);
    const fresh = await open();
    await fresh.supervisor.peer.reset(known.all());
    await fresh.supervisor.peer.apply(untaken.flat());
    return fresh;
  }

  const open = (): Promise<Frame> => openFrame(page, () => (frame = restart(frame)));
  onProgress?.('Starting the embedded runtime');
  let frame = open();
  await frame;

  /** A call that a crash cut short is made again on the new frame. */
  const kernel = methodsOf<Calls<SupervisorApi>>(async (name, args) => {
    const before = crashes;
    const call = async (): Promise<unknown> => Reflect.get((await frame).supervisor.peer, name)(...args);
    return call().catch((error) => (crashes === before ? Promise.reject(error) : call()));
  });

  async function start(job: Job, options: SpawnOptions): Promise<{ id: number; exited: Promise<number> }> {
    const { supervisor } = await frame;
    const id = nextJob++;
    jobs.set(id, options);
    const exited = supervisor.peer
      .run(id, job, options.mayStart !== undefined)
      .then(async (exit) => {
        // Before the exit is told, or a crash could undo the work of a command that has succeeded.
        if (changesWaiting) untaken = [await supervisor.peer.peekChanges()];
        return exit;
      })
      .catch(() => killedBy('SIGKILL'))
      .then(({ code }) => {
        jobs.delete(id);
        return code;
      });
    return { id, exited };
  }

  return {
    info: INFO,
    files: {
      realPath: (path) => kernel.realPath(path),
      read: (path) => kernel.read(path),
      follow: (path) => kernel.follow(path),
      list: (folder) => kernel.list(folder),
      async apply(changes) {
        await kernel.apply(changes.map(compact));
        untaken.push(changes);
      },
      async reset(files) {
        await kernel.reset(files.map(compact));
        known.reset(files);
        untaken = [];
        changesWaiting = false;
      },
      async takeChanges() {
        const changes = await kernel.takeChanges();
        known.record(changes);
        untaken = [];
        changesWaiting = false;
        return changes;
      },
      async watch(listener) {
        onFiles = listener;
        if (changesWaiting) listener();
      },
    },
    ports: {
      async watch(listener) {
        onPorts = listener;
        listener(openPorts);
      },
      request: (port, request) => kernel.request(port, request),
    },
    async spawn(command, options) {
      const { cwd = '', env = {} } = options;
      const stdin = { bytes: NO_BYTES, ended: options.stdin !== 'open' };
      const folder = cwd.startsWith('/') ? cwd : `${WORKSPACE}/${cwd}`.replace(/\/\.?$/, '');
      const { id, exited } = await start({ kind: 'shell', command, cwd: folder, env, stdin }, options);
      return {
        wait: () => exited,
        write: (bytes) => kernel.input(id, ownBytes(bytes)),
        endInput: () => kernel.input(id, null),
        kill: async () => void (jobs.has(id) && (await kernel.kill(id))),
      };
    },
    async openTerminal(options) {
      const decoder = new TextDecoder();
      const onOutput = (stream: string, bytes: Uint8Array): void => {
        const text = decoder.decode(bytes, { stream: true });
        // Only the runtime's own notices come on stderr.
        options.onOutput(stream === 'stderr' ? text.replaceAll('\n', '\r\n') : text);
      };
      let size = { cols: options.cols, rows: options.rows };
      let closed = false;
      const launch = async (): Promise<number> =>
        (await start({ kind: 'terminal', ...size }, { ...options, onOutput })).id;
      let shell = launch();
      await shell;
      return {
        async write(keys) {
          // After a reset or a crash, the next key brings a new shell.
          shell = shell.then((id) => (closed || jobs.has(id) ? id : launch()));
          await kernel.send(await shell, { type: 'keys', keys });
        },
        async resize({ cols, rows }) {
          size = { cols, rows };
          await kernel.send(await shell, { type: 'resize', size });
        },
        async close() {
          closed = true;
          const id = await shell;
          if (jobs.has(id)) await kernel.kill(id);
        },
      };
    },
    async dispose() {
      (await frame).close(new Error('The sandbox has been shut down.'));
    },
  };
}

function compact({ path, node }: FileChange): FileChange {
  return { path, node: node?.kind === 'file' ? { ...node, bytes: ownBytes(node.bytes) } : node };
}
