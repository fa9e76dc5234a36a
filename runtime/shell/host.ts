import type { PortRequest, PortResponse, SandboxHost, TerminalSize } from '../contract.ts';

export interface Stat {
  isFile: boolean;
  isDirectory: boolean;
  isSymbolicLink: boolean;
  mode: number;
  size: number;
  mtime: Date;
}

/**
 * Paths are absolute; the project lies in WORKSPACE, and /tmp should be writable. An error has a `code` such as
 * ENOENT, or its message starts with one. The shell serves /dev/null and its kin itself, and never changes bytes
 * that it was given or has handed over.
 */
export interface ShellFs {
  readFileBuffer(path: string): Promise<Uint8Array>;
  /** Whether a deny rule hides this path, which need not exist. Absent when no rule could. */
  readDenied?(path: string): boolean;
  writeFile(path: string, bytes: Uint8Array): Promise<void>;
  appendFile(path: string, bytes: Uint8Array): Promise<void>;
  stat(path: string): Promise<Stat>;
  lstat(path: string): Promise<Stat>;
  readdir(path: string): Promise<string[]>;
  /** Saves an `lstat` for each entry. */
  readdirWithFileTypes?(path: string): Promise<({ name: string } & Omit<Stat, 'mode' | 'size' | 'mtime'>)[]>;
  mkdir(path: string, options?: { recursive?: boolean }): Promise<void>;
  rm(path: string, options?: { recursive?: boolean; force?: boolean }): Promise<void>;
  mv(from: string, to: string): Promise<void>;
  /** Moves a folder into SUBSTITUTES_FOLDER, which refuses every other write. For the installer alone. */
  mount?(from: string, to: string): Promise<void>;
  chmod(path: string, mode: number): Promise<void>;
  symlink(target: string, path: string): Promise<void>;
  readlink(path: string): Promise<string>;
  realpath(path: string): Promise<string>;
  utimes(path: string, atime: Date, mtime: Date): Promise<void>;
}

export interface Input {
  /** 'finite' is a file, a heredoc or a pipe, fit to be read ahead. 'interactive' may never end. */
  readonly kind: 'finite' | 'interactive';
  /** The next chunk. Undefined at the end, or once `signal` aborts, which loses no input. */
  read(signal?: AbortSignal): Promise<Uint8Array | undefined>;
  /** Gives back what a program read ahead and did not use, for the next command to read. */
  unread(bytes: Uint8Array): void;
}

export type OutputListener = (stream: 'stdout' | 'stderr', bytes: Uint8Array) => void;

export interface ProgramRequest {
  /** The program's name, then its arguments. */
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  stdin: Input;
  onOutput: OutputListener;
  /** Ctrl-C, `kill`, `timeout` or a closed pipe. End the program and resolve; the shell picks the exit code. */
  signal: AbortSignal;
  /** Set when stdout and stderr both go straight to a terminal. */
  terminal?: TerminalSize;
  /** With the program's `process.pid`. */
  onStart?(pid: number): void;
  /** The program, or one that it started, has opened or closed a port. */
  onPort?(port: number, open: boolean): void;
}

/** What a runtime gives the shell. Programs may be asked for several at once: pipelines and `&` are concurrent. */
export interface ShellRuntime extends SandboxHost {
  fs: ShellFs;
  /** Runs `node`, and any script whose first line names it. Resolves once its output and writes are delivered. */
  runNode(request: ProgramRequest): Promise<number>;
  /** Runs `python`. Absent where the runtime has none, or one of its own. */
  runPython?(request: ProgramRequest): Promise<number>;
  /**
   * For a runtime with a real npm and an open network. It gets npx, yarn, pnpm, python3, curl to the outside, npm
   * (but for scripts, which run here so that `mayStart` sees them), and project binaries, by their full path.
   */
  runNative?(request: ProgramRequest): Promise<number>;
  /** Lets `curl localhost:PORT` reach a server in the sandbox. Rejects when nothing listens there. */
  request?(port: number, request: PortRequest): Promise<PortResponse>;
  /** Replaces the shell's only timer: `sleep`, `timeout`, and a wait of 0 ms now and then in a busy loop. */
  sleep?(milliseconds: number, signal: AbortSignal): Promise<void>;
}

export interface ShellHost extends ShellRuntime {
  /** Absolute. WORKSPACE unless given. */
  cwd?: string;
  /** Added to HOME, PATH and the like. */
  env?: Record<string, string>;
  /** Empty unless given. A `Pipe` makes one that can be written to. */
  stdin?: Input;
  onOutput: OutputListener;
  signal?: AbortSignal;
}
