import type { Api } from '../../common/model-apis';
import type { JsonObject, Message, WireBody } from './model';
import type { Assembler } from './reply/assembler';
import type { Quirks } from './request/quirks';
import type { WireRequest, WireSettings } from './request/writer';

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

const LOADERS: Record<Api, () => Promise<{ protocol: Protocol }>> = {
  chat: () => import('./chat'),
  responses: () => import('./responses'),
  messages: () => import('./messages'),
};

export async function loadProtocol(api: Api = 'chat'): Promise<Protocol> {
  return (await LOADERS[api]()).protocol;
}
