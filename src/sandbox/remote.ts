import { connect } from '../../common/rpc';
import { kernelClient, type FrameHolder, type KernelClient } from './embedded/client';
import { follow } from './follow';
import type {
  FileChange,
  OpenPort,
  PackageRequest,
  PortRequest,
  PortResponse,
  Process,
  Sandbox,
  SandboxBrowser,
  SandboxFiles,
  SandboxHost,
  SandboxInfo,
  SpawnOptions,
  Terminal,
  TerminalOptions,
  TerminalSize,
} from './sandbox';

/** Functions cannot cross a port, so a caller says which it has, and is called back by the job's id. */
type Offers = Partial<Record<keyof SandboxHost, boolean>>;
type SpawnSettings = Pick<SpawnOptions, 'cwd' | 'env' | 'stdin' | 'denyRules'>;

interface SandboxSide extends Required<Omit<SandboxFiles, 'watch' | 'load'>>, SandboxBrowser {
  /** When it is direct, this side is a FrameHolder and a browser, and has none of the other calls. */
  hello(): { info: SandboxInfo; direct?: boolean; hasBrowser: boolean };
  watchFiles(): Promise<void>;
  watchPorts(): Promise<void>;
  request(port: number, request: PortRequest): Promise<PortResponse>;
  spawn(id: number, command: string, settings: SpawnSettings, offers: Offers): Promise<void>;
  wait(id: number): Promise<number>;
  write(id: number, bytes: Uint8Array): Promise<void>;
  endInput(id: number): Promise<void>;
  kill(id: number): Promise<void>;
  openTerminal(id: number, size: TerminalSize, offers: Offers): Promise<void>;
  type(id: number, keys: string): Promise<void>;
  resize(id: number, size: TerminalSize): Promise<void>;
  closeTerminal(id: number): Promise<void>;
  dispose(): Promise<void>;
}

interface CallerSide {
  filesChanged(): void;
  portsChanged(open: OpenPort[]): void;
  output(id: number, stream: 'stdout' | 'stderr', bytes: Uint8Array): void;
  listening(id: number, port: number): void;
  terminalOutput(id: number, text: string): void;
  mayStart(id: number, argv: string[], cwd: string): Promise<string | undefined>;
  fetchPackage(id: number, request: PackageRequest): Promise<Uint8Array>;
  jobs(id: number, method: string, args: unknown[]): Promise<unknown>;
}

const CLOSED = 'The sandbox was closed.';

/** Serves `sandbox` to the `connectSandbox` at the other end of `port`, until that one disposes of it. */
export function exposeSandbox(sandbox: Sandbox, port: MessagePort): void {
  const { files, ports } = sandbox;
  const processes = new Map<number, Process>();
  const terminals = new Map<number, Terminal>();

  const hostFor = (id: number, offers: Offers): SandboxHost => ({
    ...(offers.mayStart && { mayStart: (argv, cwd) => caller.mayStart(id, argv, cwd) }),
    ...(offers.jobs && { jobs: (method, args) => caller.jobs(id, method, args) }),
    ...(offers.fetchPackage && { fetchPackage: (request) => caller.fetchPackage(id, request) }),
  });

  const served: Omit<SandboxSide, keyof SandboxBrowser> = {
    hello: () => ({ info: sandbox.info, hasBrowser: !!sandbox.browser }),
    realPath: (path) => files.realPath(path),
    read: (path) => files.read(path),
    follow: (path) => follow(files, path),
    list: (folder) => files.list(folder),
    apply: (changes) => files.apply(changes),
    reset: (changes) => files.reset(changes),
    takeChanges: async () => (await files.takeChanges()).map(compactChange),
    watchFiles: () => files.watch(() => notify(caller.filesChanged())),
    watchPorts: () => ports.watch((open) => notify(caller.portsChanged(open))),
    request: (number, request) => ports.request(number, request),
    async spawn(id, command, settings, offers) {
      const process = await sandbox.spawn(command, {
        ...settings,
        ...hostFor(id, offers),
        onOutput: (stream, bytes) => notify(caller.output(id, stream, compact(bytes))),
        onListen: (number) => notify(caller.listening(id, number)),
      });
      processes.set(id, process);
    },
    async wait(id) {
      const process = processes.get(id);
      if (!process) throw new Error(`There is no process ${id}.`);
      return process.wait().finally(() => processes.delete(id));
    },
    write: async (id, bytes) => processes.get(id)?.write(bytes),
    endInput: async (id) => processes.get(id)?.endInput(),
    kill: async (id) => processes.get(id)?.kill(),
    async openTerminal(id, size, offers) {
      const onOutput = (text: string): void => notify(caller.terminalOutput(id, text));
      terminals.set(id, await sandbox.openTerminal({ ...size, ...hostFor(id, offers), onOutput }));
    },
    type: async (id, keys) => terminals.get(id)?.write(keys),
    resize: async (id, size) => terminals.get(id)?.resize(size),
    async closeTerminal(id) {
      const terminal = terminals.get(id);
      terminals.delete(id);
      await terminal?.close();
    },
    // The port closes a task later, once the answer has gone out.
    dispose: () => sandbox.dispose().finally(() => setTimeout(() => link.close(new Error(CLOSED)))),
  };
  const link = connect<CallerSide>(port, { ...served, ...sandbox.browser });
  const caller = link.peer;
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
  const commands = new Map<number, SpawnOptions>();
  const terminals = new Map<number, TerminalOptions>();
  const hostOf = (id: number): SandboxHost | undefined => commands.get(id) ?? terminals.get(id);
  let lastId = 0;
  let onFiles: (() => void) | undefined;
  let onPorts: ((open: OpenPort[]) => void) | undefined;
  let disposed: Promise<void> | undefined;

  const callbacks: CallerSide = {
    filesChanged: () => onFiles?.(),
    portsChanged: (open) => onPorts?.(open),
    output: (id, stream, bytes) => commands.get(id)?.onOutput(stream, bytes),
    listening: (id, number) => commands.get(id)?.onListen?.(number),
    terminalOutput: (id, text) => terminals.get(id)?.onOutput(text),
    async mayStart(id, argv, cwd) {
      const host = hostOf(id);
      return host ? host.mayStart?.(argv, cwd) : 'The command that asked for this has ended.';
    },
    jobs: async (id, method, args) => hostOf(id)?.jobs?.(method, args),
    async fetchPackage(id, request) {
      const bytes = await hostOf(id)?.fetchPackage?.(request);
      if (!bytes) throw new Error('The command that asked for this package has ended.');
      return compact(bytes);
    },
  };
  const link = connect<SandboxSide & FrameHolder>(port, { ...callbacks, crashed: () => client?.crashed() });
  const { peer } = link;
  port.addEventListener('close', () => link.close(new Error(CLOSED)));
  const { info, direct, hasBrowser } = await peer.hello();
  const browser = hasBrowser ? { act: peer.act, leak: peer.leak } : undefined;
  const client: KernelClient | undefined = direct ? kernelClient(info, peer) : undefined;
  if (client) return { ...client.sandbox, browser };

  return {
    info,
    browser,
    files: {
      realPath: peer.realPath,
      read: peer.read,
      follow: peer.follow,
      list: peer.list,
      apply: (changes) => peer.apply(changes.map(compactChange)),
      reset: (changes) => peer.reset(changes.map(compactChange)),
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
      const id = ++lastId;
      const { cwd, env, stdin } = options;
      commands.set(id, options);
      const started = peer.spawn(
        id,
        command,
        { cwd, env, stdin, denyRules: options.denyRules },
        offersOf(options),
      );
      const exit = started.then(() => peer.wait(id)).finally(() => commands.delete(id));
      notify(exit);
      await started;
      return {
        wait: () => exit,
        write: (bytes) => peer.write(id, compact(bytes)),
        endInput: () => peer.endInput(id),
        kill: async () => (commands.has(id) ? peer.kill(id) : undefined),
      };
    },
    async openTerminal(options) {
      const id = ++lastId;
      terminals.set(id, options);
      try {
        await peer.openTerminal(id, { cols: options.cols, rows: options.rows }, offersOf(options));
      } catch (error) {
        terminals.delete(id);
        throw error;
      }
      return {
        write: (keys) => peer.type(id, keys),
        resize: ({ cols, rows }) => peer.resize(id, { cols, rows }),
        close: async () => (terminals.delete(id) && !disposed ? peer.closeTerminal(id) : undefined),
      };
    },
    dispose: () => (disposed ??= peer.dispose().finally(() => link.close(new Error(CLOSED)))),
  };
}

function offersOf(host: SandboxHost): Offers {
  return {
    mayStart: host.mayStart !== undefined,
    fetchPackage: host.fetchPackage !== undefined,
    jobs: host.jobs !== undefined,
  };
}

/** For a call whose answer nobody waits for. */
function notify(call: Promise<unknown>): void {
  call.catch(() => {});
}

/** Posting a view copies the whole buffer behind it. */
function compact(bytes: Uint8Array): Uint8Array {
  return bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
}

function compactChange({ node, ...rest }: FileChange): FileChange {
  return { ...rest, node: node?.kind === 'file' ? { ...node, bytes: compact(node.bytes) } : node };
}
