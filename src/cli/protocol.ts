import type { Entry, Suggestion } from '../harness/log/entry';
import type { ApprovalAnswer, ApprovalQuestion } from '../harness/question';
import type { Proof } from '../workshop/prove';
import type { Problem } from '../workshop/run/problem';

interface CommonJob {
  registry?: string;
  /** Whether the page sends the changed files back. */
  write: boolean;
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
  key?: string;
  yes: boolean;
  maxSteps?: number;
  contextWindow?: number;
  admit: string[];
  export: boolean;
}

export interface LinkJob extends CommonJob {
  kind: 'link';
  project: string;
  task: string;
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

export type Job = ExecJob | RunJob | LinkJob | CheckJob;

/** What the headless page can ask of the command line. Files go by HTTP instead, which is far faster. */
export interface Host {
  start(): { job: Job; routes: Routes };
  /** Settles when the user presses Ctrl-C. */
  interrupted(): Promise<void>;
  finish(outcome: JobResult): void;

  output(stream: 'stdout' | 'stderr', bytes: Uint8Array): Promise<void>;
  /** Undefined at the end of the input. */
  input(): Promise<Uint8Array | undefined>;

  token(token: string): void;

  problems(problems: Problem[]): void;
  proved(lesson: string, proof: Proof): void;

  entries(entries: Entry[]): void;
  withheld(paths: string[]): void;
  warn(message: string): void;
  approve(question: ApprovalQuestion & { subagent?: string }): Promise<ApprovalAnswer>;
}

/** Paths on the page's own origin that only it is told. */
export interface Routes {
  /** GET gives the folder, packed; POST takes the changes, packed. */
  files: string;
  /** POST takes the exported session. */
  export: string;
  /** Followed by an encoded URL. */
  relay: string;
}

export type JobResult = { exitCode: number } | { error: string; usage?: boolean };
