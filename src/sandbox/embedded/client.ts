import { ownBytes } from '../../../common/bytes.ts';
import { connect, methodsOf, type Calls, type Link } from '../../../common/rpc.ts';
import { encode, NO_BYTES } from '../../../runtime/kernel/bytes.ts';
import { killedBy, type ClientApi, type Job, type SupervisorApi } from '../../../runtime/kernel/protocol.ts';
import {
  WORKSPACE,
  type FileChange,
  type FileSource,
  type OpenPort,
  type Packet,
  type Sandbox,
  type SandboxInfo,
  type SpawnOptions,
} from '../sandbox.ts';
import { withOwnBytes } from '../nodes.ts';
import { KnownFiles } from './known-files.ts';

/** The page, which alone can hold the runtime's frame. */
export interface FrameHolder {
  /** A port to the supervisor. After a crash, it leads to the new one. */
  openPort(): Promise<MessagePort>;
  dispose(): Promise<void>;
}

export interface KernelClient {
  sandbox: Sandbox;
  /** The frame has been replaced by an empty one. */
  crashed(): void;
  /** Another client follows the files, and will put them back after a crash. */
  leaveRecoveryToOthers(): void;
  close(): void;
}

const CRASHED =
  '\nThe command was ended: the sandbox crashed, most likely out of memory. ' +
  'It has been restarted with the files as last saved.\n';

/** The embedded runtime as a Sandbox, in the page or in a worker. Each talks to the supervisor on a port of its own. */
export function kernelClient(info: SandboxInfo, holder: FrameHolder): KernelClient {
  const jobs = new Map<number, SpawnOptions>();
  const sockets = new Map<number, (packet: Packet) => void>();
  let known = KnownFiles.of([]);
  /** Made by the page or by a finished command and not yet taken, so still owed to `takeChanges` after a crash. */
  let untaken: FileChange[][] = [];
  let lastId = 0;
  let openPorts: OpenPort[] = [];
  let onFiles: (() => void) | undefined;
  let onPorts: ((open: OpenPort[]) => void) | undefined;
  let changesWaiting = false;
  let crashes = 0;
  let recovers = true;

  const callbacks: ClientApi = {
    output: (id, stream, bytes) => stream !== 'message' && jobs.get(id)?.onOutput(stream, bytes),
    listening: (id, port) => jobs.get(id)?.onListen?.(port),
    mayStart: async (id, argv, cwd) => jobs.get(id)?.mayStart?.(argv, cwd),
    async fetchPackage(id, request) {
      const bytes = await jobs.get(id)?.fetchPackage?.(request);
      if (!bytes) throw new Error('Packages cannot be installed from this command.');
      return bytes;
    },
    jobs: async (id, method, args) => jobs.get(id)?.jobs?.(method, args),
    packet(socket, packet) {
      sockets.get(socket)?.(packet);
      if (packet === 'close') sockets.delete(socket);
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

  const open = async (): Promise<Link<SupervisorApi>> => connect(await holder.openPort(), callbacks);
  let link = open();

  async function reconnect(crashed: typeof link): typeof link {
    crashes++;
    (await crashed).close(new Error('The sandbox crashed.'));
    for (const job of jobs.values()) job.onOutput('stderr', encode(CRASHED));
    for (const socket of sockets.keys()) callbacks.packet(socket, 'close');
    callbacks.portsChanged([]);
    const fresh = await open();
    if (recovers) {
      await fill(fresh.peer, known);
      await fresh.peer.apply(untaken.flat());
    }
    return fresh;
  }

  const close = (): void =>
    void link.then((opened) => opened.close(new Error('The sandbox has been shut down.')));

  /** A call that a crash cut short is made again on the new frame. */
  const kernel = methodsOf<Calls<SupervisorApi>>(async (name, args) => {
    const before = crashes;
    const call = async (): Promise<unknown> => Reflect.get((await link).peer, name)(...args);
    return call().catch((error) => (crashes === before ? Promise.reject(error) : call()));
  });

  async function start(job: Job, options: SpawnOptions): Promise<{ id: number; exited: Promise<number> }> {
    const supervisor = await link;
    const id = ++lastId;
    jobs.set(id, options);
    const exited = supervisor.peer
      .run(id, job, { mayStart: !!options.mayStart, jobs: !!options.jobs, denyRules: options.denyRules })
      .then(async (exit) => {
        // Before the exit is told, or a crash could undo the work of a command that has succeeded.
        if (changesWaiting && recovers) untaken = [await supervisor.peer.peekChanges()];
        return exit;
      })
      .catch(() => killedBy('SIGKILL'))
      .then(({ code }) => {
        jobs.delete(id);
        return code;
      });
    return { id, exited };
  }

  const sandbox: Sandbox = {
    info,
    files: {
      realPath: (path) => kernel.realPath(path),
      read: (path) => kernel.read(path),
      follow: (path) => kernel.follow(path),
      list: (folder) => kernel.list(folder),
      async apply(changes) {
        await kernel.apply(changes.map(withOwnBytes));
        if (recovers) untaken.push(changes);
      },
      async reset(files) {
        await kernel.reset(files.map(withOwnBytes));
        known = KnownFiles.of(files);
        untaken = [];
        changesWaiting = false;
      },
      async load(source) {
        await sandbox.files.reset([]);
        known = new KnownFiles(source);
        await fill(kernel, source);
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
      async connect(port, onPacket) {
        const { peer, tell } = await link;
        const socket = ++lastId;
        sockets.set(socket, onPacket);
        await peer.connect(port, socket).catch((error) => (sockets.delete(socket), Promise.reject(error)));
        return {
          send(packet) {
            if (packet === 'close') sockets.delete(socket);
            tell.packet(socket, typeof packet === 'string' ? packet : ownBytes(packet));
          },
        };
      },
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
    dispose: () => holder.dispose().finally(close),
  };

  return {
    sandbox,
    close,
    crashed: () => void (link = reconnect(link)),
    leaveRecoveryToOthers: () => void (recovers = false),
  };
}

/** The next batch is read while the supervisor takes this one. */
async function fill(supervisor: Calls<SupervisorApi>, source: Pick<FileSource, 'batches'>): Promise<void> {
  let taking = Promise.resolve();
  for await (const batch of source.batches()) {
    await taking;
    taking = supervisor.add(batch.map(withOwnBytes));
    taking.catch(() => {});
  }
  await taking;
}
