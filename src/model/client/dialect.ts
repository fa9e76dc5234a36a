import type { Api } from '../../../common/model-apis';
import { toolNames } from '../body';
import { apiOf, protocolOf, type Endpoint } from '../endpoint';
import { memoize } from '../memoize';
import type { FailureKind, JsonObject, Message, ModelRequest, WireBody } from '../model';
import { loadProtocol } from '../load-protocol';
import type { Protocol } from '../protocol';
import { quirksOf, type Quirks } from '../request/quirks';
import { writerFor } from '../request/writer';
import {
  apisNamedIn,
  lessonsFrom,
  STALE_REASONING,
  switchNotice,
  type Lesson,
  type Refusal,
} from './lessons';

/** One way to write requests. */
export interface Writing {
  protocol: Protocol;
  quirks: Quirks;
  write(request: ModelRequest): WireBody;
}

type Failure = Omit<Refusal, 'tools'> & { kind: FailureKind };

const TEACHABLE: FailureKind[] = ['bad-request', 'no-tools', 'server'];

/** How requests to one server are written. It starts from the endpoint's settings, and learns from refusals. */
export class Dialect {
  private readonly prepared = new WeakMap<WireBody, { request: ModelRequest; writing: Writing }>();
  private readonly tried = new Set<string>();
  /** The extras of replies whose reasoning the server no longer takes. */
  private readonly stale = new WeakSet<JsonObject>();
  private readonly withoutExtras = memoize(
    (message: Message) => ({ ...message, extras: undefined }) as Message,
  );

  private constructor(
    private readonly endpoint: Endpoint,
    /** What the server has told of itself. */
    private readonly known: Partial<Quirks>,
    public current: Writing,
  ) {}

  static async of(endpoint: Endpoint, known: Partial<Quirks> = {}): Promise<Dialect> {
    return new Dialect(
      endpoint,
      known,
      await writingFor(endpoint, firstQuirks(endpoint, apiOf(endpoint), known)),
    );
  }

  write(request: ModelRequest): WireBody {
    const body = this.current.write(this.withoutStale(request));
    this.prepared.set(body, { request, writing: this.current });
    return body;
  }

  /** A body is sent in the protocol that it was written in, whatever has been learnt since. */
  writingOf(body: WireBody): Writing {
    return this.prepared.get(body)?.writing ?? this.current;
  }

  /** Takes up what a refusal reveals, provided that it changes the refused request. */
  async learn(body: WireBody, failure: Failure): Promise<Pick<Lesson, 'notice'> | undefined> {
    const request = this.prepared.get(body)?.request;
    if (!request) return undefined;
    const refused = JSON.stringify(body);
    const changes = ({ write }: Writing): boolean =>
      JSON.stringify(write(this.withoutStale(request))) !== refused;

    // Some proxies send this one as a rate limit.
    if (STALE_REASONING.test(failure.body)) {
      for (const message of request.messages) {
        if (message.role === 'assistant' && message.extras) this.stale.add(message.extras);
      }
      const notice = 'The model’s earlier reasoning is now left out. It still reasons about each new step.';
      if (changes(this.current)) return { notice };
    }
    const lessons = [...this.otherApis(failure), ...this.otherQuirks(body, failure)];
    // Another request, sent at the same time, has already taught it.
    if ((lessons.length > 0 || TEACHABLE.includes(failure.kind)) && changes(this.current)) return {};
    for (const { change, notice } of lessons) {
      const writing = await writingFor(this.endpoint, { ...this.current.quirks, ...change });
      const attempt = JSON.stringify([writing.quirks, String(writing.quirks.callId)]);
      if (!changes(writing) || this.tried.has(attempt)) continue;
      this.tried.add(attempt);
      this.current = writing;
      return { notice };
    }
    return undefined;
  }

  private otherQuirks(body: WireBody, failure: Failure): Lesson[] {
    if (!TEACHABLE.includes(failure.kind)) return [];
    return lessonsFrom({ ...failure, tools: toolNames(body) }, this.current.quirks);
  }

  private otherApis({ kind, status, body }: Failure): Lesson[] {
    if (!TEACHABLE.includes(kind) && kind !== 'unknown-model') return [];
    const { api, extraBody } = this.endpoint;
    const current = this.current.quirks.api;
    // An endpoint that names no API may be a proxy that has only the oldest, or have settings made for that.
    const isMissing = kind === 'bad-request' && (status === 404 || status === 405);
    const hasChatSettings =
      /unknown|unsupported|not permitted/i.test(body) &&
      Object.keys(extraBody).some((name) => body.includes(name));
    const fallback: Api[] =
      current !== (api ?? 'chat') && (isMissing || hasChatSettings) ? [api ?? 'chat'] : [];
    return [...apisNamedIn(body, current), ...fallback].map((other) => ({
      change: { effortWithTools: undefined, ...firstQuirks(this.endpoint, other, this.known) },
      notice: switchNotice(other),
    }));
  }

  private withoutStale(request: ModelRequest): ModelRequest {
    const isStale = (message: Message): boolean =>
      message.role === 'assistant' && message.extras !== undefined && this.stale.has(message.extras);
    const messages = request.messages.map((message) =>
      isStale(message) ? this.withoutExtras(message) : message,
    );
    return { ...request, messages };
  }
}

function firstQuirks(endpoint: Endpoint, api: Api, known: Partial<Quirks>): Quirks {
  const usual = quirksOf(endpoint, api);
  return { ...usual, ...known, tools: protocolOf(endpoint), images: usual.images && endpoint.images };
}

async function writingFor(endpoint: Endpoint, quirks: Quirks): Promise<Writing> {
  const protocol = await loadProtocol(quirks.api);
  return { protocol, quirks, write: writerFor(protocol, endpoint, quirks) };
}
