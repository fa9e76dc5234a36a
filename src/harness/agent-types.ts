import type { Model, StreamEvent } from '../model/model';
import type { Sandbox } from '../sandbox/sandbox';
import type { Entry, EntryOf, Purpose } from './log/entry';
import type { Log } from './log/log';
import type { Awaitable, Pieces } from './pieces';
import type { User } from './question';
import type { Run } from './run';
import type { Settings } from './settings';
import type { UserMessage } from './steering';
import type { Halt } from './stop/ending';
import type { Tool } from './tool';
import type { Prices } from './trace/cost';
import type { Workspace } from './workspace';

/** A value, or a function that gives it afresh at the start of each run. */
export type PerRun<Value> = Awaitable<Value> | ((signal: AbortSignal) => Awaitable<Value>);

export interface AgentOptions {
  model: PerRun<Model>;
  tools?: PerRun<Tool[]>;
  /** Its files are recorded in the log. A host that records them between runs too gives its `Workspace`. */
  sandbox?: PerRun<Sandbox | Workspace>;
  /** Each replaces the standard piece of its name. A function is handed the standard ones, to wrap. */
  pieces?: Partial<Pieces> | ((standard: Pieces, run: Omit<Run, 'pieces'>) => Partial<Pieces>);
  settings?: Partial<Settings>;
  /** Answers what the policy asks. With nobody there, that is denied. */
  user?: User;
  prices?: PerRun<Prices>;
  /** To go on from earlier entries, or to subscribe before the first. */
  log?: Log;
  /** False leaves a call that has no result as it is, for the caller to mend. */
  recover?: boolean;
  subagents?: {
    /** By default, the agent's own. */
    tools?: Tool[];
    /** Gives each a log that is stored. `parent` is absent where the main agent started it. */
    openLog?(start: { task: string; callId: string; parent?: string }): Awaitable<{ id: string; log: Log }>;
  };
}

export type AgentEvent =
  | { type: 'entry'; entry: Entry }
  /** A reply as it arrives. `request` is the id of the entry that it answers. */
  | ((StreamEvent | { type: 'start' }) & { request: string; purpose: Purpose })
  /** What a tool prints while it runs. */
  | { type: 'output'; callId: string; text: string }
  /** The messages that wait for the next step. */
  | { type: 'queue'; texts: string[] }
  | { type: 'status'; running: boolean };

export interface RunResult {
  /** Absent unless the model finished. */
  answer?: string;
  stop: EntryOf<'stop'>;
}

export interface Agent {
  log: Log;
  readonly running: boolean;
  /** One task at a time. A later one sees the earlier ones. */
  run(task: string | UserMessage, options?: { signal?: AbortSignal }): Promise<RunResult>;
  /** Goes on with the newest task, after an error, a limit, a stop or a rewind. */
  resume(options?: { signal?: AbortSignal }): Promise<RunResult>;
  /** The model reads this message before its next step. */
  steer(message: string | UserMessage): void;
  /** For a chat: steers the run that is going on, or else starts one, which is followed by its events. */
  send(message: string | UserMessage): void;
  /** Summarizes the older part of the conversation now. `focus` says what the summary must keep. */
  compact(focus?: string): Promise<void>;
  /** Resolves when the run has ended. */
  stop(reason?: Halt): Promise<void>;
  /** Resolves when no run is going on, and all of the last is stored. */
  idle(): Promise<void>;
  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: AgentEvent) => void): () => void;
}
