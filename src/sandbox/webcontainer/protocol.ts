import type { PortRequest, PortResponse, SandboxFiles, TerminalSize } from '../sandbox';

/** Folders in the container's working directory, the only place that the client's own fs reaches. */
export const FOLDERS = {
  workspace: 'workspace',
  helper: '.tabwright',
  mail: '.tabwright/mail',
  home: 'home/user',
} as const;

interface Survey {
  /** Whether `takeChanges` has anything. */
  changed: boolean;
  /** Names the limit that the workspace has grown past since the last survey. */
  excess?: string;
}

/** The one long-lived helper. It has what the client lacks: stat, modes, symlinks, and a way to local servers. */
export interface FileServer extends Omit<SandboxFiles, 'watch' | 'follow' | 'load'> {
  survey(packagesTouched: boolean): Promise<Survey>;
  request(port: number, request: PortRequest): Promise<PortResponse>;
}

/** Which calls the shell's owner answers. */
export interface Offers {
  /** Whether to ask `mayStart`. */
  guarded: boolean;
  sharesJobs: boolean;
}

interface CommandSettings extends Offers {
  cwd?: string;
  env?: Record<string, string>;
  stdin?: 'closed' | 'open';
}

/** A helper that serves one command or one terminal. */
export interface Shell {
  run(command: string, settings: CommandSettings): Promise<number>;
  write(bytes: Uint8Array): void;
  endInput(): void;
  openTerminal(size: TerminalSize, offers: Offers): Promise<void>;
  type(keys: string): Promise<void>;
  resize(size: TerminalSize): Promise<void>;
  /** Kills all that it started, and tells how many programs have yet to exit. */
  stop(): number;
  /** Settles once they all have. */
  programsExited(): Promise<void>;
}

/** A program with its paths as the container knows them. */
export interface Launch {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** What the page does for a `Shell`. */
export interface ShellOwner {
  output(stream: 'stdout' | 'stderr', bytes: Uint8Array): void;
  mayStart(argv: string[], cwd: string): Promise<string | undefined>;
  jobs(method: string, args: unknown[]): Promise<unknown>;
  programStarted(): void;
  /** Only the client can give a program a terminal of its own. `cwd` is relative to the working directory. */
  runInTerminal(launch: Launch): Promise<number>;
  endProgramInTerminal(): void;
}
