import type {
  FileChange,
  FileInfo,
  FileNode,
  Followed,
  OpenPort,
  PackageRequest,
  PortRequest,
  PortResponse,
  TerminalSize,
} from '../contract.ts';
import type { Write } from '../files/volume.ts';

/** `message` is a third stream of whole JSON values: a forked child's messages, or a test file's events. */
export type Stream = 'stdout' | 'stderr' | 'message';

export interface Launch {
  cwd: string;
  env: Record<string, string>;
  /** The input that is there from the start, and whether that is all of it. */
  stdin: { bytes: Uint8Array; ended: boolean };
}

export interface NodeJob extends Launch {
  kind: 'node';
  args: string[];
  terminal?: TerminalSize;
  /** What the `message` stream is for. */
  messages?: 'ipc' | 'test-events';
}

export interface ShellJob extends Launch {
  kind: 'shell';
  command: string;
}

export interface TerminalJob extends TerminalSize {
  kind: 'terminal';
}

/** What one worker runs at a time. */
export type Job = NodeJob | ShellJob | TerminalJob;

export interface Exit {
  code: number;
  signal?: string;
  /** A program that never looked at its input leaves it for the next command. */
  readInput?: boolean;
}

/** What a running job can be told. */
export type JobEvent =
  | { type: 'keys'; keys: string }
  | { type: 'resize'; size: TerminalSize }
  | { type: 'signal'; signal: string }
  | { type: 'message'; json: string | null };

/** What one end of a connection does: send bytes, finish sending, or hang up. */
export type Packet = Uint8Array | 'end' | 'close';

/** For each script, those that must be there before it runs, and whether all processes can share one copy. */
export type ScriptGraph = Record<string, { imports: string[]; shared: boolean }>;

/** The page, as the supervisor calls it. */
export interface PageApi {
  script(name: string): Promise<string>;
  output(job: number, stream: Stream, bytes: Uint8Array): void;
  listening(job: number, port: number): void;
  mayStart(job: number, argv: string[], cwd: string): Promise<string | undefined>;
  fetchPackage(job: number, request: PackageRequest): Promise<Uint8Array>;
  filesChanged(): void;
  portsChanged(open: OpenPort[]): void;
}

/** The supervisor, as the page calls it. */
export interface SupervisorApi {
  boot(graph: ScriptGraph): Promise<void>;
  realPath(path: string): string | undefined;
  read(path: string): FileNode | undefined;
  follow(path: string): Followed | undefined;
  list(folder: string): FileInfo[];
  apply(changes: FileChange[]): void;
  reset(files: FileChange[]): Promise<void>;
  takeChanges(): FileChange[];
  /** The same, but they stay to be taken. */
  peekChanges(): FileChange[];
  /** `asks` says whether the page wants to hear of each command before it starts. */
  run(id: number, job: Job, asks: boolean): Promise<Exit>;
  input(id: number, bytes: Uint8Array | null): void;
  send(id: number, event: JobEvent): void;
  kill(id: number): void;
  request(port: number, request: PortRequest): Promise<PortResponse>;
}

/** What a job is started with, beside its own description. */
export interface JobContext {
  pid: number;
  asks: boolean;
  /** Whether the rarely needed modules have reached the frame, so that taking them costs no download. */
  modulesAtHand: boolean;
}

/** A worker, as the supervisor calls it. */
export interface WorkerApi {
  /** Loads what this kind of job needs, ahead of the job. */
  prepare(kind: Job['kind']): Promise<void>;
  sync(writes: Write[]): void;
  /** Resolves after `exit`, with whether the worker is fit for another job. */
  run(job: Job, context: JobContext): Promise<boolean>;
  event(event: JobEvent): void;
  childOutput(child: number, stream: Stream, bytes: Uint8Array): void;
  childInput(child: number): Promise<Uint8Array | undefined>;
  accepted(port: number, socket: number): void;
  packet(socket: number, packet: Packet): void;
}

/** The supervisor, as a worker calls it. Workers run untrusted code: see supervisor/check-call.ts. */
export interface SystemCalls {
  scripts(names: string[]): Promise<Record<string, string>>;
  write(write: Write): void;
  output(stream: Stream, bytes: Uint8Array): void;
  input(): Promise<Uint8Array | undefined>;
  exit(exit: Exit): void;
  /** The signals that the program handles itself. */
  traps(signals: string[]): void;
  runChild(child: number, job: NodeJob | ShellJob): Promise<Exit>;
  sendChild(child: number, event: JobEvent): void;
  mayStart(argv: string[], cwd: string): Promise<string | undefined>;
  fetchPackage(request: PackageRequest): Promise<Uint8Array>;
  listen(port: number): void;
  unlisten(port: number): void;
  /** The caller numbers the sockets that it opens from 1 up; those it accepts count from -1 down. */
  connect(port: number, socket: number): void;
  packet(socket: number, packet: Packet): void;
  request(port: number, request: PortRequest): Promise<PortResponse>;
}

export const SIGNALS: Record<string, number> = {
  SIGHUP: 1,
  SIGINT: 2,
  SIGQUIT: 3,
  SIGABRT: 6,
  SIGKILL: 9,
  SIGUSR1: 10,
  SIGUSR2: 12,
  SIGPIPE: 13,
  SIGALRM: 14,
  SIGTERM: 15,
};

export const killedBy = (signal: string): Exit => ({ code: 128 + (SIGNALS[signal] ?? 9), signal });
