import * as z from 'zod';
import { tabStorage } from '../../../common/web-storage';
import { discover } from '../../model/check/discover';
import { endpointFromUrl, type Endpoint } from '../../model/endpoint';
import { exchangeCode, OPENROUTER_API, SignIn, startSignIn } from '../../model/openrouter-sign-in';
import { listEndpoints, saveEndpoint, setDefaultEndpoint } from './endpoints';

const PENDING = 'tabwright.sign-in';
const Pending = SignIn.extend({ route: z.string(), remember: z.boolean() });

/** Routers that pick a model themselves. The free one comes first, so that signing in costs nothing. */
const FIRST_MODELS = ['openrouter/free', 'openrouter/auto'];

/** Leaves this page for OpenRouter's. */
export async function leaveToSignIn(remember: boolean): Promise<void> {
  const { url, ...signIn } = await startSignIn(location.origin + location.pathname);
  if (!tabStorage.set(PENDING, { ...signIn, route: location.hash, remember }))
    throw new Error('This browser blocks the storage that signing in needs. Paste a key instead.');
  location.assign(url);
}

/** Saves the key that the code in this query stands for, provided that this tab asked for it. */
export async function finishSignIn(query: string): Promise<Endpoint> {
  const pending = Pending.safeParse(tabStorage.get(PENDING)).data;
  // Whatever follows, the verifier has had its one use.
  tabStorage.set(PENDING, undefined);
  const parameters = new URLSearchParams(query.slice(1).replace('?', '&'));
  if (!pending || parameters.get('state') !== pending.state) {
    throw new Error('That sign-in was not started in this tab, or was used already, so it was ignored.');
  }
  history.replaceState(null, '', location.pathname + pending.route);
  const key = await exchangeCode(parameters.get('code') ?? '', pending);

  const known = listEndpoints().find(({ baseUrl }) => baseUrl === OPENROUTER_API);
  const { endpoint: listed } = await discover(known ?? endpointFromUrl(OPENROUTER_API, ''), key);
  const first = FIRST_MODELS.find((name) => listed.models.includes(name)) ?? 'openrouter/auto';
  const endpoint = { ...listed, model: listed.model || first };
  saveEndpoint(endpoint, { key, remember: pending.remember });
  setDefaultEndpoint(endpoint.id);
  return endpoint;
}
