// Saved endpoints and their keys. They live in web storage and not in IndexedDB with the sessions:
// only web storage can forget a key when its tab closes, and no export ever reads it.
import * as z from 'zod';
import { Endpoint } from '../../model/endpoint';
import { parseJson } from '../../model/json';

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

/** Web storage that carries on in memory when the browser refuses it, as in a private window or a frame. */
class Shelf {
  private readonly unsaved = new Map<string, string>();

  constructor(private readonly open: () => Storage) {}

  get(name: string): unknown {
    return parseJson(this.unsaved.get(name) ?? this.attempt((storage) => storage.getItem(name)) ?? '');
  }

  set(name: string, value: unknown): void {
    const text = JSON.stringify(value);
    this.unsaved.set(name, text);
    this.attempt((storage) => {
      storage.setItem(name, text);
      this.unsaved.delete(name);
    });
  }

  remove(name: string): void {
    this.unsaved.delete(name);
    this.attempt((storage) => storage.removeItem(name));
  }

  names(): string[] {
    return [...new Set([...(this.attempt(Object.keys) ?? []), ...this.unsaved.keys()])];
  }

  private attempt<Value>(use: (storage: Storage) => Value): Value | undefined {
    try {
      return use(this.open());
    } catch {
      return undefined;
    }
  }
}

const lasting = new Shelf(() => localStorage);
const thisTab = new Shelf(() => sessionStorage);
const listeners = new Set<() => void>();

function changed(): void {
  for (const listener of listeners) listener();
}

/** Each has a record of its own, so neither a damaged one nor a second tab can take the others with it. */
export function listEndpoints(): Endpoint[] {
  return lasting
    .names()
    .filter((name) => name.startsWith(ENDPOINT))
    .flatMap((name) => Endpoint.safeParse(lasting.get(name)).data ?? [])
    .sort((one, other) => one.label.localeCompare(other.label) || one.id.localeCompare(other.id));
}

export function findEndpoint(id: string): Endpoint | undefined {
  return Endpoint.safeParse(lasting.get(ENDPOINT + id)).data;
}

/** The one that new sessions start with. */
export function defaultEndpoint(): Endpoint | undefined {
  return findEndpoint(String(lasting.get(DEFAULT))) ?? listEndpoints()[0];
}

export function setDefaultEndpoint(id: string): void {
  lasting.set(DEFAULT, id);
  changed();
}

/** Without `choice`, the key stays as it was. */
export function saveEndpoint(endpoint: Endpoint, choice?: KeyChoice): void {
  lasting.set(ENDPOINT + endpoint.id, Endpoint.parse(endpoint));
  if (choice) {
    forgetKey(endpoint.id);
    const stored = { origin: originOf(endpoint), key: choice.key };
    if (choice.key) (choice.remember ? lasting : thisTab).set(KEY + endpoint.id, stored);
  }
  changed();
}

export function removeEndpoint(id: string): void {
  lasting.remove(ENDPOINT + id);
  forgetKey(id);
  changed();
}

/** Nothing, once the endpoint points at another origin than the one that the key was entered for. */
export function keyFor(endpoint: Endpoint): string | undefined {
  return keyOn(thisTab, endpoint) ?? keyOn(lasting, endpoint);
}

export function isKeyRemembered(endpoint: Endpoint): boolean {
  return keyOn(lasting, endpoint) !== undefined;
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

function keyOn(shelf: Shelf, endpoint: Endpoint): string | undefined {
  const stored = StoredKey.safeParse(shelf.get(KEY + endpoint.id)).data;
  return stored?.origin === originOf(endpoint) ? stored.key : undefined;
}

function forgetKey(id: string): void {
  thisTab.remove(KEY + id);
  lasting.remove(KEY + id);
}
