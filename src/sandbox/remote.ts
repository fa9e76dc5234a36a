import { ownBytes } from '../../common/bytes';
import { connect, methodsOf } from '../../common/rpc';
import { kernelClient, type FrameHolder, type KernelClient } from './embedded/client';
import { follow } from './follow';
import { withOwnBytes } from './nodes';
import type {
  OpenPort,
  Process,
  Sandbox,
  SandboxBrowser,
  SandboxFiles,
  SandboxHost,
  SandboxInfo,
  SpawnOptions,
  Terminal,
  TerminalOptions,
} from './sandbox';

/** A job is a command or a terminal. */
type JobOptions = SpawnOptions | TerminalOptions;

/** Functions cannot cross a port, so a job's options name those that they have, and are called back by its id. */
const CALLBACKS = ['onOutput', 'onListen', 'mayStart', 'fetchPackage', 'jobs'];
const SETTINGS = ['cwd', 'env', 'stdin', 'denyRules', 'cols', 'rows'];

interface SandboxSide extends Required<Omit<SandboxFiles, 'watch' | 'load'>>, SandboxBrowser {
  /** When it is direct, this side is a FrameHolder and a browser, and has none of the other calls. */
  hello(): { info: SandboxInfo; direct?: boolean; hasBrowser: boolean };
  watchFiles(): Promise<void>;
  watchPorts(): Promise<void>;
  request: Sandbox['ports']['request'];
  /** With no command, it opens a terminal. */
  start(id: number, command: string | undefined, settings: object, callbacks: string[]): Promise<void>;
  /** Calls a method of that Process or Terminal, unless it has ended. */
  control(id: number, method: string, args: unknown[]): unknown;
  dispose(): Promise<void>;
}

interface CallerSide {
  filesChanged(): void;
  portsChanged(open: OpenPort[]): void;
  callBack(id: number, name: string, args: unknown[]): unknown;
}

const CLOSED = 'The sandbox was closed.';

/** Answers for a job that has ended. */
const ENDED: SandboxHost = {
  mayStart: async () => 'The command that asked for this has ended.',
  fetchPackage: () => Promise.reject(new Error('The command that asked for this package has ended.')),
};

/** Serves `sandbox` to the `connectSandbox` at the other end of `port`, until that one disposes of it. */
export function exposeSandbox(sandbox: Sandbox, port: MessagePort): void {
  const { files, ports } = sandbox;
  const jobs = new Map<number, Process | Terminal>();

  const served: Omit<SandboxSide, keyof SandboxBrowser> = {
    hello: () => ({ info: sandbox.info, hasBrowser: !!sandbox.browser }),
    realPath: (path) => files.realPath(path),
    read: (path) => files.read(path),
    follow: (path) => follow(files, path),
    list: (folder) => files.list(folder),
    apply: (changes) => files.apply(changes),
    reset: (changes) => files.reset(changes),
    takeChanges: async () => (await files.takeChanges()).map(withOwnBytes),
    watchFiles: () => files.watch(() => tell.filesChanged()),
    watchPorts: () => ports.watch(tell.portsChanged),
    request: (number, request) => ports.request(number, request),
    async start(id, command, settings, callbacks) {
      const callback =
        (name: string) =>
        (...args: unknown[]) =>
          (name.startsWith('on') ? tell : peer).callBack(id, name, args.map(forPosting));
      const options: object = {
        ...settings,
        ...Object.fromEntries(callbacks.map((name) => [name, callback(name)])),
      };
      if (command === undefined) jobs.set(id, await sandbox.openTerminal(options as TerminalOptions));
      else jobs.set(id, await sandbox.spawn(command, options as SpawnOptions));
    },
    control: (id, method, args) =>
      invoke(jobs.get(id), method, args).finally(() => ['wait', 'close'].includes(method) && jobs.delete(id)),
    // The port closes a task later, once the answer has gone out.
    dispose: () => sandbox.dispose().finally(() => setTimeout(() => close(new Error(CLOSED)))),
  };
  const { peer, tell, close } = connect<CallerSide>(port, { ...served, ...sandbox.browser });
}

/** A port on which a worker of this page can `connectSandbox`. */
export function shareSandbox(sandbox: Sandbox): MessagePort {
  const { port1, port2 } = new MessageChannel();
  if (sandbox.share) sandbox.share(port1, sandbox.info);
  else exposeSandbox(sandbox, port1);
  return port2;
}

/** The sandbox that `exposeSandbox` serves at the other end of `port`. */
export async function connectSandbox(port: MessagePort): Promise<Sandbox> {
  const jobs = new Map<number, JobOptions>();
  let lastId = 0;
  let onFiles: (() => void) | undefined;
  let onPorts: ((open: OpenPort[]) => void) | undefined;
  let disposed: Promise<void> | undefined;

  const callbacks: CallerSide = {
    filesChanged: () => onFiles?.(),
    portsChanged: (open) => onPorts?.(open),
    callBack: (id, name, args) => invoke(jobs.get(id) ?? ENDED, name, args).then(forPosting),
  };
  const link = connect<SandboxSide & FrameHolder>(port, { ...callbacks, crashed: () => client?.crashed() });
  const { peer } = link;
  port.addEventListener('close', () => link.close(new Error(CLOSED)));
  const { info, direct, hasBrowser } = await peer.hello();
  const browser = hasBrowser ? { act: peer.act, leak: peer.leak } : undefined;
  const client: KernelClient | undefined = direct ? kernelClient(info, peer) : undefined;
  if (client) return { ...client.sandbox, browser };

  async function start<Job>(options: JobOptions, command?: string): Promise<[Job, number]> {
    const id = ++lastId;
    const settings = Object.fromEntries(SETTINGS.map((name) => [name, Reflect.get(options, name)]));
    jobs.set(id, options);
    const given = CALLBACKS.filter((name) => Reflect.get(options, name));
    await peer.start(id, command, settings, given).catch((error) => (jobs.delete(id), Promise.reject(error)));
    return [methodsOf((method, args) => peer.control(id, method, args.map(forPosting))), id];
  }

  return {
    info,
    browser,
    files: {
      realPath: peer.realPath,
      read: peer.read,
      follow: peer.follow,
      list: peer.list,
      apply: (changes) => peer.apply(changes.map(withOwnBytes)),
      reset: (changes) => peer.reset(changes.map(withOwnBytes)),
      takeChanges: peer.takeChanges,
      watch(listener) {
        onFiles = listener;
        return peer.watchFiles();
      },
    },
    ports: {
      watch(listener) {
        onPorts = listener;
        return peer.watchPorts();
      },
      request: peer.request,
    },
    async spawn(command, options) {
      const [{ wait, write, endInput, kill }, id] = await start<Process>(options, command);
      const exit = wait().finally(() => jobs.delete(id));
      exit.catch(() => {});
      return { wait: () => exit, write, endInput, kill: async () => (jobs.has(id) ? kill() : undefined) };
    },
    async openTerminal(options) {
      const [{ write, resize, close }, id] = await start<Terminal>(options);
      return { write, resize, close: async () => (jobs.delete(id) && !disposed ? close() : undefined) };
    },
    dispose: () => (disposed ??= peer.dispose().finally(() => link.close(new Error(CLOSED)))),
  };
}

async function invoke(target: object | undefined, name: string, args: unknown[]): Promise<unknown> {
  return target && Reflect.get(target, name)?.apply(target, args);
}

const forPosting = (value: unknown): unknown => (value instanceof Uint8Array ? ownBytes(value) : value);
