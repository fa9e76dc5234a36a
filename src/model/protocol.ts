import type { Endpoint } from './endpoint';
import type { JsonObject, Message, ModelRequest, WireBody } from './model';
import type { Assembler } from './reply/assembler';
import type { Quirks } from './request/quirks';

export type WireSettings = Pick<Endpoint, 'model' | 'maxOutputTokens' | 'temperature' | 'reasoningEffort'> &
  Partial<Pick<Endpoint, 'extraBody'>>;

/** A request that this server can take, whichever protocol writes it out. */
export interface WireRequest extends ModelRequest {
  stop?: string[];
}

/** All that differs between the APIs: how a request is written, and how a reply and a past request are read. */
export interface Protocol {
  /** An unchanged message must map to the very same wire object each time. */
  createWriter(settings: WireSettings, quirks: Quirks): (request: WireRequest) => WireBody;
  createReader(reply: Assembler): StreamReader;
  readBody(body: WireBody): Message[];
}

/** Turns the events of one stream into calls on an `Assembler`. A plain JSON reply is a stream of one event. */
export interface StreamReader {
  /** Throws a `ServerFailure` for an event that reports one. */
  add(event: JsonObject): void;
  /** The server has sent its last event. */
  readonly isOver?: boolean;
  /** What must go back to the server with this reply. */
  extras(): JsonObject;
}
