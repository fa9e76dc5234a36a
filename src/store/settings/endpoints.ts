// Saved endpoints and their keys. They live in web storage and not in IndexedDB with the sessions:
// only web storage can forget a key when its tab closes, and no export ever reads it.
import * as z from 'zod';
import { browserStorage, tabStorage, type WebStorage } from '../../../common/web-storage';
import { Endpoint } from '../../model/endpoint';

const ENDPOINT = 'tabwright.endpoint.';
const KEY = 'tabwright.key.';
const DEFAULT = 'tabwright.default-endpoint';

const StoredKey = z.object({ origin: z.string(), key: z.string() });

export interface KeyChoice {
  /** Empty removes the key. */
  key: string;
  /** Keep it after this tab has closed. */
  remember: boolean;
}

const listeners = new Set<() => void>();

function changed(): void {
  for (const listener of listeners) listener();
}

/** Each has a record of its own, so neither a damaged one nor a second tab can take the others with it. */
export function listEndpoints(): Endpoint[] {
  return browserStorage
    .keys(ENDPOINT)
    .flatMap((name) => Endpoint.safeParse(browserStorage.get(name)).data ?? [])
    .sort((one, other) => one.label.localeCompare(other.label) || one.id.localeCompare(other.id));
}

export function findEndpoint(id: string): Endpoint | undefined {
  return Endpoint.safeParse(browserStorage.get(ENDPOINT + id)).data;
}

/** The one that new sessions start with. */
export function defaultEndpoint(): Endpoint | undefined {
  return findEndpoint(String(browserStorage.get(DEFAULT))) ?? listEndpoints()[0];
}

export function setDefaultEndpoint(id: string): void {
  browserStorage.set(DEFAULT, id);
  changed();
}

/** Without `choice`, the key stays as it was. */
export function saveEndpoint(endpoint: Endpoint, choice?: KeyChoice): void {
  browserStorage.set(ENDPOINT + endpoint.id, Endpoint.parse(endpoint));
  if (choice) {
    forgetKey(endpoint.id);
    const stored = { origin: originOf(endpoint), key: choice.key };
    if (choice.key) (choice.remember ? browserStorage : tabStorage).set(KEY + endpoint.id, stored);
  }
  changed();
}

export function removeEndpoint(id: string): void {
  browserStorage.set(ENDPOINT + id, undefined);
  forgetKey(id);
  changed();
}

/** Nothing, once the endpoint points at another origin than the one that the key was entered for. */
export function keyFor(endpoint: Endpoint): string | undefined {
  return keyOn(tabStorage, endpoint) ?? keyOn(browserStorage, endpoint);
}

export function isKeyRemembered(endpoint: Endpoint): boolean {
  return keyOn(browserStorage, endpoint) !== undefined;
}

/** Calls back after every change, in this tab or another. Returns the function that stops it. */
export function subscribeToEndpoints(listener: () => void): () => void {
  const notify = (): void => listener();
  listeners.add(notify);
  globalThis.addEventListener?.('storage', notify);
  return () => {
    listeners.delete(notify);
    globalThis.removeEventListener?.('storage', notify);
  };
}

const originOf = (endpoint: Endpoint): string => new URL(endpoint.baseUrl).origin;

function keyOn(storage: WebStorage, endpoint: Endpoint): string | undefined {
  const stored = StoredKey.safeParse(storage.get(KEY + endpoint.id)).data;
  return stored?.origin === originOf(endpoint) ? stored.key : undefined;
}

function forgetKey(id: string): void {
  tabStorage.set(KEY + id, undefined);
  browserStorage.set(KEY + id, undefined);
}
