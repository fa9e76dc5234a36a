import type { AgentPage } from '../../runtime/preview/browser';
import { messageOf } from '../../common/errors';
import type { ReadBlob } from '../harness/log/blob';
import type { Entry, History, Purpose } from '../harness/log/entry';
import type { RecordChange } from '../harness/log/files';
import type { Project } from '../harness/project/project';
import type { ApprovalAnswer, ApprovalQuestion, PlanAnswer, PlanQuestion } from '../harness/question';
import type { KeptWork } from '../harness/rewind';
import type { Settings } from '../harness/settings';
import type { UserMessage as AgentMessage } from '../harness/steering';
import type { ModelInfo, StreamEvent } from '../model/model';
import type {
  FileChange,
  OpenPort,
  PortRequest,
  PortResponse,
  SandboxPorts,
  SandboxInfo,
  Terminal,
  TerminalOptions,
} from '../sandbox/sandbox';
import type { SessionRecord } from '../store/store';
import type { JobInfo } from '../tools/commands/jobs';
import type { EndedJob } from '../tools/commands/user-job';

export type Question = (ApprovalQuestion | PlanQuestion) & { id: string; subagent?: string };

/** A reply that is still arriving. */
export interface Streaming {
  /** The id of its request entry. */
  request: string;
  purpose: Purpose;
  text: string;
  reasoning: string;
  /** The latest event that was not text: a call being written, a retry's countdown, a model loading. */
  status?: Exclude<StreamEvent, { type: 'text' | 'reasoning' }>;
}

export interface ToolInfo {
  name: string;
  description: string;
  /** The MCP server that it comes from. */
  server?: string;
}

/** What the worker knows and the log does not: it is gone after a reload. */
export interface LiveState {
  running: boolean;
  streaming?: Streaming;
  /** The newest output of each call that is running, by call id. */
  output: Record<string, string>;
  question?: Question;
  /** Messages typed during the run, which wait for its next step. */
  queued: string[];
  sandbox:
    | { status: 'booting'; stage: string }
    | { status: 'ready'; info: SandboxInfo }
    | { status: 'failed'; message: string };
  model?: ModelInfo;
  project?: Project;
  /** Every tool there is, switched on or off. */
  tools: ToolInfo[];
  ports: OpenPort[];
  jobs: JobInfo[];
  /** Counts the user's edits. A checkpoint cannot tell those from what a program in their terminal wrote. */
  edits: number;
  /** Things the user should know that stop nothing, such as an MCP server that did not answer. */
  warnings: string[];
  /** 'quota': nothing more runs until `restart`. 'crash': the worker died and was started again. */
  problem?: { kind: 'quota' | 'storage' | 'crash' | 'unstoppable'; message: string };
}

export const IDLE: LiveState = {
  running: false,
  output: {},
  queued: [],
  sandbox: { status: 'booting', stage: 'Loading' },
  tools: [],
  ports: [],
  jobs: [],
  edits: 0,
  warnings: [],
};

export function storageProblem(error: unknown): LiveState['problem'] {
  const full = error instanceof Error && error.name === 'QuotaExceededError';
  return { kind: full ? 'quota' : 'storage', message: messageOf(error) };
}

/** Replaced, never changed; a field that did not change keeps its identity. It holds only stored entries. */
export interface SessionState extends LiveState {
  record: SessionRecord;
  /** Every branch. */
  entries: readonly Entry[];
  /** The present branch. */
  history: History;
  /** False while only the newest entries of a long session have been read. */
  complete: boolean;
  settings: Settings;
  /** A follower only reads: another tab is writing, or this is a subagent's log. */
  role: 'writer' | 'follower';
}

/** Each `@path` in its text attaches that file. */
export interface UserMessage extends Omit<AgentMessage, 'attachments'> {
  /** For a session that has not chosen a model yet. */
  model?: Settings['model'];
}

/** What a front end can ask for. Each rejects with a message fit to show. */
export interface Intents {
  /** Starts a run, or steers the one going on. It resolves once the message is taken, not when the run ends. */
  send(message: UserMessage): Promise<void>;
  /** Retry after an error, and Continue after a limit, a Stop or a rewind. */
  resume(): Promise<void>;
  /** Resolves when the run has ended. */
  stop(): Promise<void>;
  /** Resolves when no run is going on and all of it is stored. */
  idle(): Promise<void>;
  answer(questionId: string, answer: ApprovalAnswer | PlanAnswer): Promise<void>;
  compact(focus?: string): Promise<void>;
  /** A new `runtime` moves the session's files there. */
  configure(change: Partial<Settings>): Promise<void>;
  /**
   * The user's own changes to files. They are checkpointed, and the agent is told.
   * With `expected`, nothing is changed unless those paths are as it says.
   */
  editFiles(changes: FileChange[], expected?: RecordChange[]): Promise<void>;
  admit(paths: string[]): Promise<void>;
  /** Goes back to an entry, or over to another branch's tip: files, conversation and all settings but the guards. */
  rewind(entryId: string): Promise<void>;
  /** Takes back a message and the agent's work since, and keeps the user's own. */
  undo(messageId: string): Promise<KeptWork>;
  forgetNote(noteId: string): Promise<void>;
  /** Runs a command of the user's as a background job. It resolves when that has ended and its files are stored. */
  runJob(command: string): Promise<EndedJob>;
  readJob(id: number): Promise<string>;
  killJob(id: number): Promise<void>;
}

/** The page's handle on one open session. */
export interface Session extends Intents {
  readonly state: SessionState;
  /** Calls back at once and on each change, as a Svelte store does. */
  subscribe(listener: (state: SessionState) => void): () => void;
  readBlob: ReadBlob;
  rename(title: string): Promise<void>;
  openTerminal(options: Pick<TerminalOptions, 'cols' | 'rows' | 'onOutput'>): Promise<Terminal>;
  requestPort(port: number, request: PortRequest): Promise<PortResponse>;
  connectPort: NonNullable<SandboxPorts['connect']>;
  /** Calls back with the page that the agent has open, now and whenever that is another. */
  watchAgentPage(listener: (page: AgentPage | undefined) => void): () => void;
  /** Starts the worker afresh from what is stored. */
  restart(): Promise<void>;
  close(): Promise<void>;
}
