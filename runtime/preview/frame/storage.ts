import { cookieHeader, setCookie } from '../cookies';
import type { StorageName, Visit } from '../protocol';
import type { Page } from './page';

/** A sandboxed frame has no storage or cookies. These last while the preview shows the same site. */
export function provideStorage(page: Page, visit: Visit): void {
  for (const name of ['localStorage', 'sessionStorage'] satisfies StorageName[]) {
    const items = new Map(visit.storage[name]);
    const value = storageOver(items, () => void page.owner.store(name, [...items]));
    Object.defineProperty(window, name, { value, configurable: true });
  }

  Object.defineProperty(document, 'cookie', {
    get: () => cookieHeader(page.cookies),
    set(line) {
      setCookie(page.cookies, String(line));
      void page.owner.setCookie(String(line));
    },
  });
}

function storageOver(items: Map<string, string>, save: () => void): Storage {
  const methods = {
    get length() {
      return items.size;
    },
    key: (index: number) => [...items.keys()][index] ?? null,
    getItem: (key: unknown) => items.get(String(key)) ?? null,
    setItem(key: unknown, value: unknown) {
      items.set(String(key), String(value));
      save();
    },
    removeItem(key: unknown) {
      items.delete(String(key));
      save();
    },
    clear() {
      items.clear();
      save();
    },
  };
  // Pages also use the items as properties.
  return new Proxy(methods, {
    get: (_, key) => Reflect.get(methods, key) ?? items.get(String(key)),
    set: (_, key, value) => (methods.setItem(key, value), true),
    deleteProperty: (_, key) => (methods.removeItem(key), true),
    has: (_, key) => key in methods || items.has(String(key)),
    ownKeys: () => [...items.keys()],
    getOwnPropertyDescriptor: (_, key) =>
      items.has(String(key))
        ? { value: items.get(String(key)), enumerable: true, configurable: true }
        : undefined,
  });
}
