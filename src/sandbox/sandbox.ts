import type {
  FileChange,
  FileInfo,
  FileNode,
  Followed,
  OpenPort,
  Packet,
  PortRequest,
  PortResponse,
  SandboxHost,
  Terminal,
  TerminalOptions,
} from '../../runtime/contract.ts';
import type { BrowserRequest, PageReport } from '../../runtime/preview/actions.ts';

export * from '../../runtime/contract.ts';

/** Files that are kept somewhere else, such as on a disk or in the store. */
export interface FileSource {
  /** All of them, from the start at each call. A folder need not come before what it holds. */
  batches(): AsyncIterable<FileChange[]>;
  /** Whether it also has each change that was taken from the sandbox. */
  followsChanges?: boolean;
}

export interface SandboxFiles {
  /**
   * The path with every symlink followed, whether or not its last parts exist yet.
   * Undefined when it leads out of the workspace, or round in a circle.
   */
  realPath(path: string): Promise<string | undefined>;
  /** The node at exactly this path: a symlink is not followed. */
  read(path: string): Promise<FileNode | undefined>;
  /** `realPath` and `read` in one round trip, where a sandbox can do that. Call it through follow.ts. */
  follow?(path: string): Promise<Followed | undefined>;
  /** All below `folder` ('' for the root), sorted, without entering `node_modules` and `.git` folders. */
  list(folder: string): Promise<FileInfo[]>;
  /** Applies the changes in order. Past a limit it throws and changes nothing. */
  apply(changes: FileChange[]): Promise<void>;
  /** Ends every process and replaces the whole workspace. `takeChanges` starts afresh from here. */
  reset(files: FileChange[]): Promise<void>;
  /** `reset` for a large project: no second copy is held, as a crash can be mended from the source. Call it through load.ts. */
  load?(source: FileSource): Promise<void>;
  /**
   * The present state of each path touched since the last call, by `apply` or by a process; parents first.
   * A path may be listed though it ended up as it was.
   */
  takeChanges(): Promise<FileChange[]>;
  /** Calls back soon after `takeChanges` has something new. There is one listener; a second replaces it. */
  watch(listener: () => void): Promise<void>;
}

export interface SpawnOptions extends SandboxHost {
  cwd?: string;
  env?: Record<string, string>;
  /** 'closed' (the default) gives the command an empty input; 'open' waits for `write` and `endInput`. */
  stdin?: 'closed' | 'open';
  onOutput(stream: 'stdout' | 'stderr', bytes: Uint8Array): void;
  /** The command is listening on a port, so it probably means to keep running. */
  onListen?(port: number): void;
}

export interface Process {
  /** The exit code, once all output is delivered and all writes can be read. Killed is never 0. */
  wait(): Promise<number>;
  write(bytes: Uint8Array): Promise<void>;
  endInput(): Promise<void>;
  /** Ends the command and all that it started. */
  kill(): Promise<void>;
}

export interface SandboxPorts {
  /** Calls back with the open ports, now and on each change. There is one listener. */
  watch(listener: (open: OpenPort[]) => void): Promise<void>;
  request(port: number, request: PortRequest): Promise<PortResponse>;
  /** A raw connection, for WebSockets and streamed responses. There where a port has no URL. */
  connect?(port: number, onPacket: (packet: Packet) => void): Promise<{ send(packet: Packet): void }>;
}

/** Opens the sandbox's servers and files as pages, and acts on them. */
export interface SandboxBrowser {
  act(request: BrowserRequest): Promise<PageReport>;
  /** Why a page could reach the network in this browser and on this host, or undefined if it cannot. */
  leak(): Promise<string | undefined>;
}

export type Runtime = 'embedded' | 'webcontainer';

export interface SandboxInfo {
  runtime: Runtime;
  network: 'open' | 'closed';
  /** One or two sentences for the system prompt: what runs here, and what does not. */
  abilities: string;
  /** Why auto did not get WebContainer. */
  fallbackReason?: string;
}

export interface Sandbox {
  readonly info: SandboxInfo;
  readonly files: SandboxFiles;
  readonly ports: SandboxPorts;
  readonly browser?: SandboxBrowser;
  /** Runs a line of bash in a fresh shell. */
  spawn(command: string, options: SpawnOptions): Promise<Process>;
  openTerminal(options: TerminalOptions): Promise<Terminal>;
  /** Lets a worker reach the runtime without passing through this thread. Call it through `shareSandbox`. */
  share?(port: MessagePort, info: SandboxInfo): void;
  dispose(): Promise<void>;
}

export interface BootOptions {
  /** Names each stage of a boot, for the user. */
  onProgress?(stage: string): void;
  /** A program has outlived its kill. Only a new sandbox ends it. */
  onUnstoppable?(): void;
  webContainerKey?: string;
  /** Where the embedded runtime finds sandbox.html. By default, beside the page. */
  frameUrl?: string;
  /** And where it finds preview.html. */
  previewUrl?: string;
}
