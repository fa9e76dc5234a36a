// What `import type { … } from 'tabwright'` gives: the harness's own types, less the fields no lesson needs.
// Generated from src/workshop/lesson-types.ts by `npm run lesson-types`.

/** A model's request to use a tool. */
export type ToolCall = {
  /** Unique within a session, whatever the server sent. */
  id: string;
  name: string;
  /** As the model wrote them: usually JSON, but nothing has checked that yet. */
  arguments: string;
};

/** One message of a request, as it was sent. A `tool` message answers the call with its `callId`. */
export type SentMessage =
  | { role: 'system'; text: string }
  | { role: 'user'; text: string }
  | { role: 'assistant'; text: string; calls: ToolCall[] }
  | { role: 'tool'; callId: string; name: string; text: string };

/** One message of a request. A reply that used no tool needs no `calls`. */
export type Message = SentMessage | { role: 'assistant'; text: string; calls?: ToolCall[] };

/** Tokens, as the server counted them. `input` is the whole request. */
export type Usage = {
  /** Includes the tokens that were read from the cache, and those written to it. */
  input: number;
  output: number;
};

/** A file that goes to the model with a message. */
export type Attachment = { path: string; text: string };

/** The harness speaks to the model. */
export type Notice = {
  type: 'notice';
  text: string;
  source?: 'continue' | 'cut-off' | 'edits' | 'loop' | 'malformed' | 'plan' | 'verify';
};

/** How a tool call ended. `text` is what the model is sent. */
export type Result = {
  type: 'result';
  callId: string;
  tool: string;
  status: 'denied' | 'error' | 'interrupted' | 'ok';
  /** What the model is sent. */
  text: string;
};

/** From here on the model gets `summary` in place of all before the entry `firstKept`. */
export type Compaction = {
  type: 'compaction';
  summary: string;
  /** Null when nothing before this entry is kept. */
  firstKept: string | null;
};

/** The verdict on an answer. */
export type Receipt = {
  type: 'receipt';
  verified: boolean;
  /** Why it is unverified, or what passed. */
  reason?: string;
};

/** The end of a run, as a piece may propose it. */
export type Stop = {
  type: 'stop';
  message?: string;
  reason: 'steps' | 'tokens' | 'cost' | 'time' | 'looping' | 'drift' | 'error';
};

/** One thing that happened in a session. Its `type` says which fields it has. */
export type Entry = { id: string; parent: string | null; time: number } & (
  | { type: 'config' }
  | { type: 'user'; text: string; attachments?: Attachment[] }
  | { type: 'request'; purpose: string }
  | {
      type: 'assistant';
      text: string;
      /** 'step' for a reply in the conversation. Anything else was an errand, such as a summary. */
      purpose: string;
      calls: ToolCall[];
      usage: Usage;
    }
  | { type: 'approval'; callId: string; answer: 'deny' | 'once' | 'session'; by: 'policy' | 'user' }
  | (Result & { details: { path?: string; command?: string; exitCode?: number } })
  | { type: 'checkpoint'; by: 'agent' | 'import' | 'user'; changes: { path: string }[] }
  | { type: 'note'; text: string }
  | { type: 'stop'; message?: string; reason: string }
  | Required<Notice>
  | Compaction
  | Required<Receipt>
);

/** A session's entries, oldest first. */
export type History = readonly Entry[];

/** Messages that stand or fall together: one from the user, or a reply with the results of its calls. */
export interface Turn {
  entry: Entry;
  messages: SentMessage[];
  /** The messages as a transcript. */
  text: string;
  tokens: number;
}

/** A named part of the system prompt. */
export type Section = { name?: string; text: string };

/** What a system prompt can be computed from. */
export interface Facts {
  /** The tools on offer in this run. */
  tools: { name: string; description: string }[];
  /** The project's AGENTS.md files, outermost first. */
  instructions: { path: string; text: string }[];
  /** `text` is the whole SKILL.md at `path`. */
  skills: { name: string; description: string; path: string; text: string }[];
}

/** In tokens. */
export type Space = {
  /** The most that a request should hold. */
  limit: number;
  /** How much of that the system prompt and the tool schemas take. */
  fixed: number;
};

export type Pressure = {
  /** The most that a request should hold. */
  limit: number;
  /** How much of that the system prompt and the tool schemas take. */
  fixed: number;
  /** The size that the next request would have. */
  tokens: number;
  /** Compact even if there seems to be room: the server refused the request, or the user asked. */
  force?: 'manual' | 'overflow';
};

/** What this run has used so far. */
export type Spent = { steps: number; tokens: number };

/** What a call would do, as far as that is known before it runs. */
export type Action = {
  tool: string;
  /**
   * 'read' changes nothing in the workspace; 'edit' writes `paths`; 'command' and 'tests' run `command`;
   * 'external' leaves the sandbox, as an MCP call or a package download does.
   */
  effect: 'command' | 'edit' | 'external' | 'read' | 'tests';
  /** Relative to the workspace: the path as given, and where its symlinks lead if that differs. */
  paths?: string[];
  command?: string;
};

export type Decision = {
  verdict: 'allow' | 'ask' | 'deny';
  /** A sentence for the user and the model. */
  reason?: string;
};

/** A row in the store that outlasts a reload. */
export interface Row {
  id: string;
  entry: Entry;
}

/** What the harness does for a piece. It is the last argument of each. */
export interface Host {
  /** Asks the model one question outside the conversation. The call is logged and paid for. */
  ask(instruction: string, text: string): Promise<string>;
  /** The conversation so far, in turns, whether compacted or not. */
  turns(): Promise<Turn[]>;
  /** A file in the workspace. */
  read(path: string): Promise<string | undefined>;
  /** Runs the loop again with an empty context. Only a tool can. */
  subagent(task: string): Promise<{ answer: string; finished: boolean }>;
  /** The project's earlier sessions, oldest first. */
  pastSessions(): Promise<History[]>;
  /** Every row in the store. */
  load(): Promise<Row[]>;
  /** Replaces every row in the store. */
  save(rows: Row[]): Promise<void>;
  /** Adds a row to the store. */
  append(row: Row): Promise<void>;
}

type Awaitable<Value> = Value | Promise<Value>;

export interface Tool {
  name: string;
  /** All that the model knows of it, beside `parameters`. */
  description: string;
  /** A JSON Schema. */
  parameters: object;
  effect: Action['effect'];
  /** What it returns, or the message of what it throws, goes to the model. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- a model may send anything
  run(input: any, host: Host): Awaitable<string>;
}

/** Everything that an exercise can export. */
export interface Pieces {
  prompt(facts: Facts, host: Host): Awaitable<Section[]>;
  context(history: History, space: Space, host: Host): Awaitable<Message[]>;
  attach(message: string, files: Record<string, string>, host: Host): Awaitable<Attachment[]>;
  tools: Tool[];
  policy(action: Action, host: Host): Awaitable<Decision>;
  stop(history: History, spent: Spent, host: Host): Awaitable<Stop | Notice | undefined>;
  compact(history: History, pressure: Pressure, host: Host): Awaitable<Compaction | undefined>;
  clamp(output: { text: string }, limit: number, host: Host): Awaitable<string>;
  admit(path: string): Awaitable<boolean>;
  verify(history: History, host: Host): Awaitable<Notice | Receipt | undefined>;
  measure(history: History): Awaitable<Record<string, number>>;
  onEntry(entry: Entry, host: Host): unknown;
  afterChat(history: History, host: Host): unknown;
  repair(history: History): Awaitable<Result[]>;
}
