import { request, type Dispatcher } from 'undici';
import * as z from 'zod';
import { ANTHROPIC_VERSION, apiAtEndOf, apiAtHost, APIS, type Api } from '../../../common/model-apis';
import { dispatcherFor } from '../relay';
import { UsageError } from '../usage';

export interface Upstream {
  /** With no slash at its end. */
  baseUrl: string;
  key?: string;
  /** The one that learners start with. A refusal may send them to another. */
  api: Api;
}

const ModelList = z.object({ data: z.array(z.object({ id: z.string() })) });

export function upstreamAt(address: string, key: string | undefined, api?: Api): Upstream {
  const whole = /^https?:\/\//i.test(address.trim()) ? address.trim() : `http://${address.trim()}`;
  if (!URL.canParse(whole))
    throw new UsageError('--upstream needs an address such as http://localhost:11434/v1.');
  const { origin, hostname, pathname } = new URL(whole);
  const named = apiAtEndOf(pathname);
  const path = pathname.replace(/\/+$/, '');
  return {
    baseUrl: origin + ((named ? path.slice(0, -APIS[named].route.length) : path) || '/v1'),
    api: api ?? named ?? apiAtHost(hostname),
    key: key?.trim() || undefined,
  };
}

export function isOnThisNetwork({ baseUrl }: Upstream): boolean {
  return /^(localhost|127\.|10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|\[::1\])|\.local$/.test(
    new URL(baseUrl).hostname,
  );
}

/** Nothing of the client's own request goes along, and no redirect is followed: the key goes to this address alone. */
export function askUpstream(
  { baseUrl, key, api }: Upstream,
  route: string,
  { body, signal }: { body?: string; signal: AbortSignal },
): Promise<Dispatcher.ResponseData> {
  const url = new URL(baseUrl + route);
  const isMessages = body ? route === APIS.messages.route : api === 'messages';
  const headers = {
    'user-agent': 'tabwright',
    ...(body && { 'content-type': 'application/json' }),
    ...(isMessages && { 'anthropic-version': ANTHROPIC_VERSION }),
    ...(key && { authorization: `Bearer ${key}` }),
  };
  return request(url, {
    method: body ? 'POST' : 'GET',
    headers,
    body,
    signal,
    dispatcher: dispatcherFor(url),
  });
}

/** The first model that the upstream lists, and the others that could have been meant. */
export async function modelsOf(upstream: Upstream): Promise<[string, ...string[]]> {
  const listed = await askUpstream(upstream, '/models', { signal: AbortSignal.timeout(10_000) })
    .then(({ body }) => body.json())
    .catch(() => undefined);
  const [first, ...others] = ModelList.safeParse(listed).data?.data.map(({ id }) => id) ?? [];
  if (first) return [first, ...others];
  throw new Error(
    `${upstream.baseUrl} gave no list of models. Check that it is running and that OPENAI_API_KEY is set, or name one with --model.`,
  );
}
