import { APIConnectionError, APIError, OpenAI } from 'openai';
import { APIS, type Api } from '../../../common/model-apis';
import type { Endpoint } from '../endpoint';
import { refusalText, retryAfter, ServerFailure } from '../failure';
import { asObject, asText } from '../json';
import type { Transport } from '../transport';
import { apiUrl } from '../url';
import { BodyEncoder } from './body';
import { readEvents } from './events';
import { requestInit } from './headers';

/** The longest that a timer can wait. Silence is for the stall timer to judge. */
const NO_TIMEOUT = 2 ** 31 - 1;

export function httpTransport(endpoint: Endpoint, key: string | undefined): Transport {
  const clients: Partial<Record<Api, OpenAI>> = {};
  // Requests that are under way together, as those of subagents are, each need an encoder of their own.
  const idle: BodyEncoder[] = [];

  return async (body, exchange) => {
    const { api, signal } = exchange;
    const client = (clients[api] ??= createClient(endpoint, key, api));
    const encoder = idle.pop() ?? new BodyEncoder();
    const response = await client
      .post(APIS[api].route, { body: encoder.encode(body), signal })
      .asResponse()
      .finally(() => idle.push(encoder))
      .catch(asFailure);
    return readEvents(response, exchange);
  };
}

function createClient(endpoint: Endpoint, key: string | undefined, api: Api): OpenAI {
  const base = new URL(apiUrl(endpoint.baseUrl, ''));
  const { headers, redirect, credentials, referrerPolicy } = requestInit(endpoint, key, api);
  headers.set('Content-Type', 'application/json');
  return new OpenAI({
    baseURL: base.origin + base.pathname,
    defaultQuery: Object.fromEntries(base.searchParams),
    // It insists on a key, even for a server that takes none. The null keeps that one from being sent.
    apiKey: key ?? 'none',
    defaultHeaders: { authorization: null, ...Object.fromEntries(headers) },
    fetchOptions: { redirect, credentials, referrerPolicy },
    fetch: fetchWithOnly(headers),
    dangerouslyAllowBrowser: true,
    // Retries are ours, since the user sees them count down and a stream can fail halfway.
    maxRetries: 0,
    timeout: NO_TIMEOUT,
  });
}

/** The package's own headers, such as `x-stainless-os`, fail several servers' preflights. */
function fetchWithOnly(allowed: Headers): typeof fetch {
  return async (url, init) => {
    const headers = [...new Headers(init?.headers)].filter(([name]) => allowed.has(name));
    const response = await fetch(url, { ...init, headers });
    if (response.ok) return response;
    // It would read an error of any length, and keep only its `error` key, which Mistral's and Gemini's lack.
    return Response.json({ error: { message: await refusalText(response) } }, response);
  };
}

function asFailure(error: unknown): never {
  if (error instanceof APIConnectionError) throw new ServerFailure('no-answer');
  if (!(error instanceof APIError) || !error.headers) throw error;
  const body = asText(asObject(error.error).message);
  throw new ServerFailure({ status: error.status, body, retryAfter: retryAfter(error.headers) });
}
