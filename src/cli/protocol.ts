import type { Entry, Suggestion } from '../harness/log/entry';
import type { ApprovalAnswer, ApprovalQuestion } from '../harness/question';
import type { Bundle } from '../projects/git/new-commits';
import type { PackageServers } from '../store/settings/preferences';
import type { Proof } from '../workshop/prove';
import type { Problem } from '../workshop/run/problem';
import type { Api } from '../../common/model-apis';

interface CommonJob {
  servers?: Partial<PackageServers>;
  /** Added to the environment of each command. */
  env?: Record<string, string>;
  /** Whether the page sends the changed files back. */
  write: boolean;
  /** The file for the commits that are made in the sandbox. */
  bundle?: string;
  withoutPackages?: boolean;
}

export interface ExecJob extends CommonJob {
  kind: 'exec';
  command: string;
  stdin: boolean;
}

export interface RunJob extends CommonJob {
  kind: 'run';
  task: string;
  project: string;
  url: string;
  model: string;
  api?: Api;
  key?: string;
  yes: boolean;
  maxSteps?: number;
  contextWindow?: number;
  admit: string[];
  /** The file that the session is exported to. */
  export?: string;
}

export interface LinkJob extends CommonJob {
  kind: 'link';
  project: string;
  task: string;
  preview: boolean;
  suggestion?: Suggestion;
  includeSecrets: boolean;
}

export interface CheckJob {
  kind: 'check';
  /** The one file that is sent is a zip of the course. */
  zip: boolean;
  /** The folders of the lessons to check. None means all. */
  lessons: string[];
}

export interface SandboxJob extends CommonJob {
  kind: 'sandbox';
  admit: string[];
}

export type Job = ExecJob | RunJob | LinkJob | CheckJob | SandboxJob;

/** What the sandbox's git has that the folder's will not get. */
export interface GitWork {
  /** The paths whose uncommitted work is now only there. */
  stranded: string[];
  bundles: Bundle[];
}

/** What the headless page can ask of the command line. Files go by HTTP instead, which is far faster. */
export interface Host {
  start(): { job: Job; routes: Routes };
  /** Settles on Ctrl-C, SIGTERM or a hang-up. */
  interrupted(): Promise<void>;
  finish(outcome: JobResult): void;

  output(stream: 'stdout' | 'stderr', bytes: Uint8Array): Promise<void>;
  /** Undefined at the end of the input. */
  input(): Promise<Uint8Array | undefined>;

  /** The two directions of a sandbox's port. `receive` waits until there is a message. */
  receive(): Promise<unknown[]>;
  deliver(messages: unknown[]): void;
  /** Settles when the sandbox is no longer wanted. */
  released(): Promise<void>;

  token(token: string): void;

  problems(problems: Problem[]): void;
  proved(lesson: string, proof: Proof): void;

  entries(entries: Entry[]): void;
  withheld(paths: string[]): void;
  gitWork(work: GitWork): void;
  warn(message: string): void;
  approve(question: ApprovalQuestion & { subagent?: string }): Promise<ApprovalAnswer>;
}

/** Paths on the page's own origin that only it is told. */
export interface Routes {
  /** GET gives the folder, packed in batches; POST takes the changes, packed. */
  files: string;
  /** POST takes more lines of the export, while the run goes on; PUT takes all of it. */
  export: string;
  /** Followed by an encoded URL. */
  relay: string;
}

export type JobResult = { exitCode: number } | { error: string; usage?: boolean };
