import type { Message } from '../model/model';
import type { Draft, History } from './log/entry';
import type { Policy } from './policy/policy';

export type Awaitable<Value> = Value | Promise<Value>;

export interface Section {
  name: string;
  text: string;
}

export interface Spent {
  steps: number;
  tokens: number;
  /** In US dollars. Undefined once a model with no known price has been called. */
  cost: number | undefined;
}

/** In tokens. */
interface Space {
  /** The most that a request should hold. */
  limit: number;
  /** How much of that the system prompt and the tool schemas take. */
  fixed: number;
}

export interface Pressure extends Space {
  /** The size that the next request would have. */
  tokens: number;
  /** Compact even if there seems to be room: the server refused the request, or the user asked. */
  force?: 'overflow' | 'manual';
  /** What the user asked the summary to keep. */
  focus?: string;
}

/** A piece decides by proposing an entry; the loop appends it. Undefined means "nothing to do". */
type Proposal<Type extends 'stop' | 'notice' | 'receipt' | 'compaction' | 'note'> = Awaitable<
  Draft<Type> | undefined
>;

/** Every judgement that the loop makes. What goes in and out can be serialized, so a piece can be called over a port. */
export interface Pieces {
  /** The system prompt, in named parts. */
  prompt(): Awaitable<Section[]>;
  /** What the model is sent of the log. */
  context(history: History, space: Space): Awaitable<Message[]>;
  /** A summary to stand in for the older part of the log, when the window is filling up. */
  compact(history: History, pressure: Pressure): Proposal<'compaction'>;
  policy: Policy;
  /** What the model is sent of a tool's output, in at most `limit` characters. */
  clamp(output: { text: string; verbatim?: boolean }, limit: number): Awaitable<string>;
  /** Asked before each step: a stop ends the run, and a notice warns the model. */
  stop(history: History, spent: Spent): Proposal<'stop' | 'notice'>;
  /** Asked when the model says it is done: a notice sends it back, and a receipt grades the answer. */
  verify(history: History): Proposal<'notice' | 'receipt'>;
  /** Asked after a finished run: what to keep of its answer, where the context will not keep all. */
  distil?(history: History): Proposal<'note'>;
}
