// The part of the harness's own types that a lesson sees. build/lesson-types.ts writes it out in full.
import type { Details, EntryOf } from '../../harness/log/entry';
import type * as pieces from '../../harness/pieces';
import type * as policy from '../../harness/policy/policy';
import type * as model from '../../model/model';

/** A model's request to use a tool. */
export type ToolCall = Pick<model.ToolCall, 'id' | 'name' | 'arguments'>;

/** One message of a request, as it was sent. A `tool` message answers the call with its `callId`. */
export type SentMessage =
  | Pick<Extract<model.Message, { role: 'system' }>, 'role' | 'text'>
  | Pick<Extract<model.Message, { role: 'user' }>, 'role' | 'text'>
  | (Pick<model.AssistantMessage, 'role' | 'text'> & { calls: ToolCall[] })
  | Pick<Extract<model.Message, { role: 'tool' }>, 'role' | 'callId' | 'name' | 'text'>;

/** One message of a request. A reply that used no tool needs no `calls`. */
export type Message = SentMessage | { role: 'assistant'; text: string; calls?: ToolCall[] };

/** Tokens, as the server counted them. `input` is the whole request. */
export type Usage = Pick<model.Usage, 'input' | 'output'>;

/** A file that goes to the model with a message. */
export type Attachment = Pick<NonNullable<EntryOf<'user'>['attachments']>[number], 'path' | 'text'>;

/** The harness speaks to the model. */
export type Notice = Pick<EntryOf<'notice'>, 'type' | 'text'> & Pick<Partial<EntryOf<'notice'>>, 'source'>;

/** How a tool call ended. `text` is what the model is sent. */
export type Result = Pick<EntryOf<'result'>, 'type' | 'callId' | 'tool' | 'status' | 'text'>;

/** From here on the model gets `summary` in place of all before the entry `firstKept`. */
export type Compaction = Pick<EntryOf<'compaction'>, 'type' | 'summary' | 'firstKept'>;

/** The verdict on an answer. */
export type Receipt = Pick<EntryOf<'receipt'>, 'type' | 'verified'> &
  Pick<Partial<EntryOf<'receipt'>>, 'reason'>;

/** The end of a run, as a piece may propose it. */
export type Stop = Pick<EntryOf<'stop'>, 'type' | 'message'> & {
  reason: 'steps' | 'tokens' | 'cost' | 'time' | 'looping' | 'drift' | 'error';
};

/** One thing that happened in a session. Its `type` says which fields it has. */
export type Entry = Pick<EntryOf<'user'>, 'id' | 'parent' | 'time'> &
  (
    | Pick<EntryOf<'config'>, 'type'>
    | (Pick<EntryOf<'user'>, 'type' | 'text'> & { attachments?: Attachment[] })
    | (Pick<EntryOf<'request'>, 'type'> & { purpose: string })
    | (Pick<EntryOf<'assistant'>, 'type' | 'text'> & {
        /** 'step' for a reply in the conversation. Anything else was an errand, such as a summary. */
        purpose: string;
        calls: ToolCall[];
        usage: Usage;
      })
    | Pick<EntryOf<'approval'>, 'type' | 'callId' | 'answer' | 'by'>
    | (Result & { details: Pick<Details, 'path' | 'command' | 'exitCode'> })
    | (Pick<EntryOf<'checkpoint'>, 'type' | 'by'> & { changes: { path: string }[] })
    | Pick<EntryOf<'note'>, 'type' | 'text'>
    | (Pick<EntryOf<'stop'>, 'type' | 'message'> & { reason: string })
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
export type Section = Pick<Partial<pieces.Section>, 'name'> & Pick<pieces.Section, 'text'>;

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
export type Space = Pick<pieces.Pressure, 'limit' | 'fixed'>;

export type Pressure = Pick<pieces.Pressure, 'limit' | 'fixed' | 'tokens' | 'force'>;

/** What this run has used so far. */
export type Spent = Pick<pieces.Spent, 'steps' | 'tokens'>;

/** What a call would do, as far as that is known before it runs. */
export type Action = Pick<policy.Action, 'tool' | 'effect' | 'paths' | 'command'>;

export type Decision = Pick<policy.Decision, 'verdict'> & Pick<Partial<policy.Decision>, 'reason'>;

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
