import type { Api } from '../../common/model-apis';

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
  | { role: 'tool'; callId: string; name: string; text: string; images?: string[] };

export interface ModelRequest {
  messages: Message[];
  tools: ToolSchema[];
  /** Lowers the endpoint's own output limit for this call. */
  maxOutputTokens?: number;
  /** Asks for JSON of this shape, where the server can enforce one. */
  replySchema?: JsonObject;
  /** No later request will start with this one, so it is not worth caching. */
  standalone?: boolean;
}

/** The body of a request, exactly as it is sent. The Responses API has `input` in place of `messages`. */
export type WireBody = JsonObject & ({ messages: JsonObject[] } | { input: JsonObject[]; messages: never });

export interface Usage {
  /** Includes the tokens that were read from the cache, and those written to it. */
  input: number;
  output: number;
  cached?: number;
  cacheWrite?: number;
  /** Reasoning that the server lists apart from `output`. Most servers include it there. */
  extraReasoning?: number;
}

/** All the tokens that a model wrote, and that are paid for as output. */
export const writtenTokens = ({ output, extraReasoning = 0 }: Usage): number => output + extraReasoning;

export interface Reply extends Omit<AssistantMessage, 'role'> {
  /**
   * 'length': the token limit ended it. 'runaway': the client did, as it repeated itself or reasoned on and on.
   * 'malformed': it tried to call a tool, in a way that neither the server nor the client could read.
   */
  finish: 'stop' | 'length' | 'runaway' | 'malformed';
  /** What the server said of a malformed call. */
  problem?: string;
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
  /** The protocol in which requests are now written. Chat Completions, unless it says otherwise. */
  api?: Api;
  /** Runs on the user's own machine or network: it costs nothing, and takes one request at a time. */
  local: boolean;
  /** In tokens. */
  contextWindow: number;
  /** False for a model that is sent no pictures. */
  images?: boolean;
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
  /** The server could not parse a call that the model wrote. */
  | 'bad-call'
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
    readonly details: {
      /** What the client changed, when the user should know. */
      notice?: string;
      /** A refusal that the client does not know. Servers word an overflow in endless ways. */
      isUnexplained?: boolean;
    } = {},
  ) {
    super(message);
  }
}
