/** Where the project lies in every runtime. All paths in this interface are relative to it. */
export const WORKSPACE = '/workspace';

export const TEMP_FOLDER = '/tmp';

/** The embedded runtime's own files: `node`, and the substitutes for native packages. Programs can only read it. */
export const RUNTIME_FOLDER = '/opt';
/** What runs in the place of native packages. It is outside the workspace, and so never a change to the project. */
export const SUBSTITUTES_FOLDER = '/opt/substitutes';

export const LIMITS = {
  /** Files, folders and links in one workspace, packages included. */
  paths: 150_000,
  workspaceBytes: 2 ** 30,
  fileBytes: 64 * 2 ** 20,
  /** A command that prints more is ended. */
  outputBytes: 16 * 2 ** 20,
  processes: 32,
  threads: 64,
} as const;

export type FileNode =
  | { kind: 'file'; bytes: Uint8Array; executable: boolean }
  | { kind: 'symlink'; target: string }
  | { kind: 'folder' };

/** A `null` node removes the path and all below it. Missing parent folders are created. */
export interface FileChange {
  path: string;
  node: FileNode | null;
  /** From `takeChanges`, where a sandbox can tell: the last to write here was a terminal's process. */
  byTerminal?: true;
}

export interface FileInfo {
  path: string;
  kind: FileNode['kind'];
}

export interface Followed {
  path: string;
  node: FileNode | undefined;
}

export type PackageRequest = (
  | { kind: 'metadata'; name: string; full?: boolean }
  | { kind: 'tarball'; name: string; version: string; integrity?: string }
  | { kind: 'python-listing'; name: string }
  | { kind: 'python-file'; name: string; filename: string }
) & {
  /** Answer from the cache, or fail. Nothing leaves the machine, so this needs no approval. */
  cachedOnly?: boolean;
};

/** A wheel or a source archive. */
export interface PythonFile {
  filename: string;
  sha256?: string;
  requiresPython?: string;
  yanked: boolean;
}

/** The answer to a 'python-listing', as JSON. A package that the index does not know has no files. */
export interface PythonListing {
  files: PythonFile[];
  index: string;
  /** Why one of the two sources did not answer. */
  problem?: string;
}

/** Denies a command, or else reading or writing what a path pattern matches. Patterns are as in docs/policy.md. */
export interface DenyRule {
  command?: string;
  path?: string;
  read: boolean;
  write: boolean;
  /** For the error that the program gets. */
  reason: string;
}

/** What a sandbox asks of whoever started a command. */
export interface SandboxHost {
  /** The embedded runtime holds every process of the command to these. Others go by `mayStart` alone. */
  denyRules?: DenyRule[];
  /** Asked before the shell starts each command, with its words expanded. Answers with a reason to refuse. */
  mayStart?(argv: string[], cwd: string): Promise<string | undefined>;
  /** A package's listing in JSON, or its archive. A rejection's message is shown to whoever installs. */
  fetchPackage?(request: PackageRequest): Promise<Uint8Array>;
  /** Calls a job table that outlasts this command (shell/job-table.ts). Without one, a shell keeps its own. */
  jobs?(method: string, args: unknown[]): Promise<unknown>;
}

export interface TerminalSize {
  cols: number;
  rows: number;
}

export interface TerminalOptions extends SandboxHost, TerminalSize {
  onOutput(text: string): void;
}

/** An interactive shell: keys in, text with escape codes out. */
export interface Terminal {
  write(keys: string): Promise<void>;
  resize(size: TerminalSize): Promise<void>;
  close(): Promise<void>;
}

export interface OpenPort {
  port: number;
  /** Set where a frame can load the server directly. Otherwise it is reached through `request`. */
  url?: string;
}

/** What one end of a connection does: send bytes, finish sending, or hang up. */
export type Packet = Uint8Array | 'end' | 'close';

export interface PortRequest {
  method: string;
  /** Path and query. */
  path: string;
  headers: [string, string][];
  body?: Uint8Array;
}

export interface PortResponse {
  status: number;
  headers: [string, string][];
  body: Uint8Array;
}
