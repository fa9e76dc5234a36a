import { ANTHROPIC_VERSION } from '../../../common/model-apis';
import { apiOf, type Endpoint } from '../endpoint';
import { keyFix } from '../client/fixes';
import { ModelError } from '../model';
import { PRESETS } from '../presets';
import { presetFor } from '../url';

export const KEY_PLACEHOLDER = '{key}';

/** The key in what was pasted, without the quotes, spaces or `Bearer` that came along. */
export function cleanKey(pasted: string | undefined): string | undefined {
  return pasted?.replace(/^\s*Bearer\s/i, '').replace(/[\s\u200b"']/g, '') || undefined;
}

/** How every request to an endpoint is made. Any other header could fail the browser's preflight. */
export function requestInit(
  endpoint: Endpoint,
  key: string | undefined,
  api = apiOf(endpoint),
): RequestInit & { headers: Headers } {
  if (key && /[^!-~]/.test(key)) {
    throw new ModelError(
      'auth',
      'The key holds a character that no key has, such as the dots of a shortened one.',
      'Copy the whole key again.',
    );
  }
  const extra = Object.entries(endpoint.extraHeaders);
  const provider = PRESETS[presetFor(endpoint.baseUrl)];
  if (provider.kind === 'hosted' && !key) {
    throw new ModelError('auth', `This tab has no API key for ${provider.label}.`, keyFix(endpoint));
  }
  const headers = new Headers();
  if (key && !extra.some(([, value]) => value.includes(KEY_PLACEHOLDER))) {
    headers.set('Authorization', `Bearer ${key}`);
  }
  // An unknown server with this API may be a proxy for Anthropic. The known ones' CORS rules lack these headers.
  if (endpoint.preset === 'anthropic' || (endpoint.preset === 'custom' && api === 'messages')) {
    headers.set('anthropic-dangerous-direct-browser-access', 'true');
    headers.set('anthropic-version', ANTHROPIC_VERSION);
  }
  for (const [name, value] of extra) headers.set(name, value.split(KEY_PLACEHOLDER).join(key ?? ''));
  // A redirect to another origin drops Authorization, but would carry any other header along.
  const redirect = [...headers.keys()].some((name) => name !== 'authorization') ? 'error' : 'follow';
  return { headers, redirect, credentials: 'omit', referrerPolicy: 'no-referrer' };
}

/** What must never be shown, should a server echo it. */
export function secretsOf(endpoint: Endpoint, key: string | undefined): string[] {
  return [key ?? '', ...Object.values(endpoint.extraHeaders)].filter(Boolean);
}

/** An extra header may hold a key of its own. */
export function sendsKey({ extraHeaders }: Endpoint, key: string | undefined): boolean {
  const isKey = ([name, value]: [string, string]): boolean =>
    /auth|key|token/i.test(name) && !value.includes(KEY_PLACEHOLDER);
  return Boolean(key) || Object.entries(extraHeaders).some(isKey);
}
