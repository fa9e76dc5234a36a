export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type JsonObject = Record<string, Json>;

export interface ToolCall {
  /** Unique within a session, whatever the server sent. */
  id: string;
  name: string;
  /** As the model wrote them: usually JSON, but nothing has checked that yet. */
  arguments: string;
  /** The reply ended inside this call, so it must not run. */
  cut?: boolean;
  /** The model wrote this call as text, and it was picked out from there. */
  recovered?: boolean;
}

export interface ToolSchema {
  name: string;
  description: string;
  parameters: JsonObject;
}

export interface AssistantMessage {
  role: 'assistant';
  text: string;
  reasoning?: string;
  calls: ToolCall[];
  /** What a provider needs back with this message, such as signatures. Only the model client reads it. */
  extras?: JsonObject;
}

/** The harness keeps a message's identity from step to step, so work on one can be cached in a WeakMap. */
export type Message =
  | { role: 'system'; text: string }
  | { role: 'user'; text: string; /** `data:` URLs. */ images?: string[] }
  | AssistantMessage
  | { role: 'tool'; callId: string; name: string; text: string };

export interface ModelRequest {
  messages: Message[];
  tools: ToolSchema[];
  /** Lowers the endpoint's own output limit for this call. */
  maxOutputTokens?: number;
  /** Asks for JSON of this shape, where the server can enforce one. */
  replySchema?: JsonObject;
}

/** The body of a chat completions request, exactly as it is sent. */
export type WireBody = JsonObject & { messages: JsonObject[] };

export interface Usage {
  /** Includes the cached tokens. */
  input: number;
  output: number;
  cached?: number;
}

export interface Reply extends Omit<AssistantMessage, 'role'> {
  /** 'length': the token limit ended it. 'runaway': the client did, as it repeated itself or reasoned on and on. */
  finish: 'stop' | 'length' | 'runaway';
  /** Absent when the server did not say. */
  usage?: Usage;
}

export type StreamEvent =
  | { type: 'text' | 'reasoning'; text: string }
  /** A call is being written; `size` counts the characters of its arguments so far. */
  | { type: 'call'; name: string; size: number }
  /** What has streamed so far is void, and the request goes out again at `at` (epoch milliseconds). */
  | { type: 'retry'; attempt: number; at: number; reason: string }
  /** Slow work before the first token, such as loading a model into the tab. */
  | { type: 'progress'; text: string };

export interface SendOptions {
  signal: AbortSignal;
  onEvent?(event: StreamEvent): void;
}

export interface ModelInfo {
  name: string;
  /** A preset's id, 'custom', 'tab' or 'scripted'. */
  provider: string;
  /** The endpoint's base URL, without credentials. */
  url?: string;
  /** Runs on the user's own machine or network: it costs nothing, and takes one request at a time. */
  local: boolean;
  /** In tokens. */
  contextWindow: number;
  /** The endpoint's own output limit, where the user set one. */
  maxOutputTokens?: number;
}

/** Two halves, so that the harness can store the exact body before it leaves. */
export interface Model {
  /** Read it at each step: the window is corrected when the server tells its real size. */
  readonly info: ModelInfo;
  /** Pure. An unchanged message maps to the very same wire object each time. */
  prepare(request: ModelRequest): WireBody;
  /** Rejects with a `ModelError`, or with the signal's reason. */
  send(body: WireBody, options: SendOptions): Promise<Reply>;
  /** For the start of a run: a local server may have been restarted, with another model or window. */
  refresh?(): Promise<void>;
}

export type FailureKind =
  | 'unreachable'
  | 'auth'
  | 'unknown-model'
  | 'no-tools'
  /** The request does not fit the window: refused by the server, or silently truncated by it. */
  | 'overflow'
  | 'rate-limit'
  | 'quota'
  | 'cut'
  | 'stalled'
  | 'bad-request'
  | 'server';

/** The message names the cause, and `fix` what to do about it. Neither ever holds a key. */
export class ModelError extends Error {
  override readonly name = 'ModelError';

  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly fix: string,
    /** The client now writes its requests differently because of this failure: prepare and send again. */
    readonly adapted = false,
  ) {
    super(message);
  }
}
