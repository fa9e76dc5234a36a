import { APIConnectionError, APIError, OpenAI } from 'openai';
import type { Endpoint } from '../endpoint';
import { failureOf, ServerFailure } from '../failure';
import { ModelError } from '../model';
import type { Exchange, Transport } from '../transport';
import { apiUrl, CHAT_ROUTE } from '../url';
import { BodyEncoder } from './body';
import { EventReader } from './events';
import { requestInit } from './headers';

/** The longest that a timer can wait. Silence is for the stall timer to judge. */
const NO_TIMEOUT = 2 ** 31 - 1;

export function httpTransport(endpoint: Endpoint, key: string | undefined): Transport {
  const url = apiUrl(endpoint.baseUrl, CHAT_ROUTE);
  const refusals = new WeakMap<Headers, ServerFailure>();

  // The package's `x-stainless-*` headers fail several servers' preflights, and its errors drop most bodies.
  async function plainFetch(_: unknown, { method, body, signal }: RequestInit = {}): Promise<Response> {
    const init = requestInit(endpoint, key);
    init.headers.set('Content-Type', 'application/json');
    const response = await fetch(url, { ...init, method, body, signal });
    if (response.ok) return response;
    // With no body, since the package would read one of any length.
    const refused = new Response(null, { status: 400 });
    refusals.set(refused.headers, await failureOf(response));
    return refused;
  }

  const client = new OpenAI({
    baseURL: endpoint.baseUrl,
    apiKey: 'set in plainFetch',
    fetch: plainFetch,
    dangerouslyAllowBrowser: true,
    maxRetries: 0,
    timeout: NO_TIMEOUT,
  });

  // Requests that are under way together, as those of subagents are, each need an encoder of their own.
  const idle: BodyEncoder[] = [];

  return async (body, exchange) => {
    const encoder = idle.pop() ?? new BodyEncoder();
    const response = await client
      .post('/chat/completions', { body: encoder.encode(body), signal: exchange.signal })
      .asResponse()
      .finally(() => idle.push(encoder))
      .catch((error: unknown) => {
        if (error instanceof APIConnectionError) {
          throw error.cause instanceof ModelError ? error.cause : new ServerFailure('no-answer');
        }
        throw (error instanceof APIError && refusals.get(error.headers)) || error;
      });
    return readStream(response, exchange);
  };
}

async function readStream(response: Response, exchange: Exchange): Promise<'done' | 'cut'> {
  const reader = response.body?.getReader();
  if (!reader) return 'cut';
  const decoder = new TextDecoder();
  const events = new EventReader(exchange.onChunk);
  try {
    while (!events.isDone) {
      const read = await reader.read().catch(() => undefined);
      if (!read || exchange.signal.aborted) return 'cut';
      if (read.done) break;
      events.add(decoder.decode(read.value, { stream: true }));
      exchange.onActivity();
    }
    events.end();
    return events.isDone ? 'done' : 'cut';
  } finally {
    void release(reader, events.isDone);
  }
}

/** Cancelling closes the connection, so a finished stream gets a moment to end and leave it for reuse. */
async function release(reader: ReadableStreamDefaultReader, isDone: boolean): Promise<void> {
  const cancel = (): void => void reader.cancel().catch(() => {});
  if (!isDone) return cancel();
  const timer = setTimeout(cancel, 1000);
  await reader.read().catch(() => {});
  clearTimeout(timer);
  cancel();
}
