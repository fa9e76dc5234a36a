import { MAX_JSON_DEPTH, readJson } from './json.ts';

/** Web storage that carries on in memory when the browser refuses it, as in a private window or a frame. */
export class WebStorage {
  readonly #name: 'localStorage' | 'sessionStorage';
  readonly #unsaved = new Map<string, string>();

  constructor(name: 'localStorage' | 'sessionStorage') {
    this.#name = name;
  }

  getText(key: string): string | null {
    return this.#unsaved.get(key) ?? this.#attempt((storage) => storage.getItem(key)) ?? null;
  }

  /** Undefined removes the key. The answer is false if the change will not outlast the page. */
  setText(key: string, text: string | undefined): boolean {
    const isSaved = this.#attempt((storage) => {
      if (text === undefined) storage.removeItem(key);
      else storage.setItem(key, text);
      return true;
    });
    if (isSaved || text === undefined) this.#unsaved.delete(key);
    else this.#unsaved.set(key, text);
    return isSaved ?? false;
  }

  /** Undefined if there is no JSON under that key. */
  get(key: string): unknown {
    return readJson(this.getText(key) ?? '', MAX_JSON_DEPTH.inLog);
  }

  set(key: string, value: unknown): boolean {
    return this.setText(key, JSON.stringify(value));
  }

  keys(prefix: string): string[] {
    const all = new Set([...(this.#attempt(Object.keys) ?? []), ...this.#unsaved.keys()]);
    return [...all].filter((key) => key.startsWith(prefix)).sort();
  }

  #attempt<Value>(use: (storage: Storage) => Value): Value | undefined {
    try {
      return use(globalThis[this.#name]);
    } catch {
      return undefined;
    }
  }
}

export const browserStorage = new WebStorage('localStorage');
export const tabStorage = new WebStorage('sessionStorage');
