import type {
  DenyRule,
  FileChange,
  FileInfo,
  FileNode,
  Followed,
  OpenPort,
  PackageRequest,
  Packet,
  PortRequest,
  PortResponse,
  TerminalSize,
} from '../contract.ts';
import type { FileCalls, Watcher } from '../files/files.ts';
import type { Write } from '../files/volume.ts';

/** `message` is a third stream of whole JSON values: a forked child's messages, a test file's events, or paths to watch. */
export const STREAMS = ['stdout', 'stderr', 'message'] as const;
export type Stream = (typeof STREAMS)[number];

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
  messages?: 'ipc' | 'ipc-advanced' | 'test-events' | 'loaded-files';
  /** Makes it a thread of the process that starts it. The kernel passes it on unread. */
  thread?: object;
}

export interface PythonJob extends Launch {
  kind: 'python';
  args: string[];
  terminal?: TerminalSize;
  /** Whether its input is typed at that terminal. */
  interactive: boolean;
  /** The names of the shell's programs, which are not files. */
  tools: string[];
}

export interface ShellJob extends Launch {
  kind: 'shell';
  command: string;
}

export interface TerminalJob extends TerminalSize {
  kind: 'terminal';
}

export type ChildJob = NodeJob | PythonJob | ShellJob;

/** What one worker runs at a time. */
export type Job = ChildJob | TerminalJob;

/** A name in programs/index.ts. */
export type ProgramName = ChildJob['kind'];

export const programOf = ({ kind }: Job): ProgramName => (kind === 'terminal' ? 'shell' : kind);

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
  | { type: 'message'; bytes: Uint8Array };

/** A port, or the path of a Unix socket. */
export type Address = number | string;

/** For each script, those that must be there before it runs, and whether all processes can share one copy. */
export type ScriptGraph = Record<string, { imports: string[]; shared: boolean }>;

/** The page that holds the frame, as the supervisor calls it. */
export interface PageApi {
  script(name: string): Promise<string>;
  pythonArchive(): Promise<Uint8Array>;
}

/** The supervisor, as that page calls it. */
export interface FrameApi {
  boot(graph: ScriptGraph): Promise<{ isolated: boolean }>;
  /** Serves SupervisorApi on this port. */
  addClient(port: MessagePort): void;
}

/** A client, which is the page or its harness worker, as the supervisor calls it. */
export interface ClientApi {
  output(job: number, stream: Stream, bytes: Uint8Array): void;
  listening(job: number, port: number): void;
  mayStart(job: number, argv: string[], cwd: string): Promise<string | undefined>;
  fetchPackage(job: number, request: PackageRequest): Promise<Uint8Array>;
  jobs(job: number, method: string, args: unknown[]): Promise<unknown>;
  filesChanged(): void;
  portsChanged(open: OpenPort[]): void;
  packet(socket: number, packet: Packet): void;
}

/** The supervisor, as a client calls it. */
export interface SupervisorApi extends Pick<SystemCalls, 'request' | 'connect' | 'packet'> {
  realPath(path: string): string | undefined;
  read(path: string): FileNode | undefined;
  follow(path: string): Followed | undefined;
  list(folder: string): FileInfo[];
  apply(changes: FileChange[]): void;
  reset(files: FileChange[]): Promise<void>;
  /** More of the files that the workspace starts with, which `takeChanges` does not report. */
  add(files: FileChange[]): void;
  takeChanges(): FileChange[];
  /** The same, but they stay to be taken. */
  peekChanges(): FileChange[];
  run(id: number, job: Job, offers: Offers): Promise<Exit>;
  input(id: number, bytes: Uint8Array | null): void;
  send(id: number, event: JobEvent): void;
  kill(id: number): void;
}

/** Which of its optional callbacks a command's host has, and its deny rules. */
export type Offers = Record<'mayStart' | 'jobs', boolean> & { denyRules?: DenyRule[] };

/** What a job is started with, beside its own description. */
export interface JobContext {
  pid: number;
  /** The job numbers its children with CHILD_PIDS numbers from here. */
  firstChildPid: number;
  offers: Offers;
  /** Whether the rarely needed modules have reached the frame, so that taking them costs no download. */
  modulesAtHand: boolean;
}

/** A worker, as the supervisor calls it. */
export interface WorkerApi {
  prepare(program: ProgramName): Promise<void>;
  /** Brings the worker's copy of the files up to date, where it has one. */
  sync(writes: Write[]): void;
  /** After `watchFiles`, where it has none. */
  filesChanged(changes: Parameters<Watcher>[]): void;
  /** Resolves after `exit`, with whether the worker is fit for another job. */
  run(job: Job, context: JobContext): Promise<boolean>;
  event(event: JobEvent): void;
  childOutput(child: number, stream: Stream, bytes: Uint8Array): void;
  childPort(child: number, port: number, open: boolean): void;
  childInput(child: number): Promise<Uint8Array | undefined>;
  accepted(address: Address, socket: number): void;
  packet(socket: number, packet: Packet): void;
  mail(mailbox: number, index: number, message: unknown): void;
}

/** The supervisor, as a worker calls it. Workers run untrusted code: see supervisor/check-call.ts. */
export interface SystemCalls {
  scripts(names: string[]): Promise<Record<string, string>>;
  pythonArchive(): Promise<Uint8Array>;
  /** A blocking call is waiting. */
  wake(): void;
  /** A write that the worker has made to its own copy of the files. */
  copyWrite(write: Write): void;
  output(stream: Stream, bytes: Uint8Array): void;
  input(): Promise<Uint8Array | undefined>;
  exit(exit: Exit): void;
  /** The signals that the program handles itself. */
  traps(signals: string[]): void;
  runChild(child: number, job: ChildJob): Promise<Exit>;
  sendChild(child: number, event: JobEvent): void;
  kill(pid: number, signal?: string): boolean;
  mayStart(argv: string[], cwd: string): Promise<string | undefined>;
  fetchPackage(request: PackageRequest): Promise<Uint8Array>;
  jobs(method: string, args: unknown[]): Promise<unknown>;
  listen(address: Address): void;
  unlisten(address: Address): void;
  /** The caller numbers the sockets that it opens from 1 up; those it accepts count from -1 down. */
  connect(address: Address, socket: number): void;
  packet(socket: number, packet: Packet): void;
  request(port: number, request: PortRequest): Promise<PortResponse>;
  shareMail(counts: Int32Array): void;
  postMail(mailbox: number, message: unknown): void;
  listenToMail(mailbox: number): void;
  unlistenToMail(mailbox: number): void;
}

/** The supervisor, as a worker calls it through blocking-channel.ts. */
export interface BlockingCalls extends FileCalls, Pick<SystemCalls, 'kill'> {
  scripts(names: string[]): Record<string, string>;
  watchFiles(): void;
  inputSync(): Uint8Array | undefined;
  startChild(child: number, job: ChildJob, timeout?: { milliseconds: number; signal: string }): void;
  /** The next output of that child, behind one byte that is its index in STREAMS. Last comes its exit. */
  childOutput(): Uint8Array | (Exit & { late?: boolean });
  readMail(mailbox: number, index: number): unknown;
}

export const CHILD_PIDS = 999;

/** The last message in a mailbox. */
export const MAIL_CLOSED = null;

/** Where the counts of a mailbox's messages lie in the memory that the threads of a process share. */
export const sentAt = (mailbox: number): number => 2 * mailbox;
export const takenAt = (mailbox: number): number => 2 * mailbox + 1;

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
