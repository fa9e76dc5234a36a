// OpenRouter gives a page a key of the user's own, by OAuth with PKCE. Its address is fixed here, so that
// nothing in a link can send the user, the code or the verifier anywhere else.
import * as z from 'zod';
import { toBase64 } from '../../common/bytes';
import { readRefusal, refusalText } from './failure';

export const OPENROUTER_API = 'https://openrouter.ai/api/v1';
const AUTH_PAGE = 'https://openrouter.ai/auth';
const TIMEOUT = 15_000;

/** What the page keeps while the user is away. */
export const SignIn = z.object({ verifier: z.string(), state: z.string() });
export type SignIn = z.infer<typeof SignIn>;

const base64url = (bytes: Uint8Array): string =>
  toBase64(bytes).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
const randomText = (): string => base64url(crypto.getRandomValues(new Uint8Array(32)));

/** Where to send the user, who comes back to `page` with `state` and `code` in its query. */
export async function startSignIn(page: string): Promise<SignIn & { url: string }> {
  const [verifier, state] = [randomText(), randomText()];
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(verifier));
  const query = new URLSearchParams({
    // OpenRouter also issues codes with no challenge. The state keeps out one that a stranger has made so.
    callback_url: `${page}?state=${state}`,
    code_challenge: base64url(new Uint8Array(digest)),
    code_challenge_method: 'S256',
  });
  return { verifier, state, url: `${AUTH_PAGE}?${query}` };
}

export async function exchangeCode(code: string, { verifier }: SignIn): Promise<string> {
  const response = await fetch(`${OPENROUTER_API}/auth/keys`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ code, code_verifier: verifier, code_challenge_method: 'S256' }),
    credentials: 'omit',
    redirect: 'error',
    signal: AbortSignal.timeout(TIMEOUT),
  }).catch(() => undefined);
  if (!response)
    throw new Error('OpenRouter could not be reached. Check your connection, and sign in again.');
  if (!response.ok) {
    const { words } = readRefusal(await refusalText(response));
    throw new Error(
      `OpenRouter refused the sign-in (${words.slice(0, 200) || response.status}). Sign in again.`,
    );
  }
  const answer = z.object({ key: z.string().min(1) }).safeParse(await response.json().catch(() => undefined));
  if (!answer.success) throw new Error('OpenRouter’s answer held no key. Sign in again.');
  return answer.data.key;
}
