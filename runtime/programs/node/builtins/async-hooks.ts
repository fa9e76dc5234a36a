import { lacking, named, unavailable } from '../errors.ts';
import type { Callback } from '../program.ts';

/** A browser gives no way to follow a chain of awaits, so only what needs none is here. */
class AsyncResource {
  runInAsyncScope(callback: Callback, self?: unknown, ...args: unknown[]): unknown {
    return callback.apply(self, args);
  }

  bind(callback: Callback, self?: unknown): Callback {
    return AsyncResource.bind(callback, undefined, self);
  }

  emitDestroy(): this {
    return this;
  }

  asyncId(): number {
    return 0;
  }

  triggerAsyncId(): number {
    return 0;
  }

  static bind(callback: Callback, _type?: string, self?: unknown): Callback {
    return self === undefined ? callback : callback.bind(self);
  }
}

/** Knows its store inside `run`, and after an await while only one run is under way. Otherwise it says that it cannot. */
class AsyncLocalStorage {
  #current?: { store: unknown };
  readonly #pending = new Set<{ store: unknown }>();
  #everRan = false;

  run(store: unknown, callback: Callback, ...args: unknown[]): unknown {
    const [outer, entry] = [this.#current, { store }];
    this.#current = entry;
    this.#everRan = true;
    try {
      const result = callback(...args);
      if (!(result instanceof Promise)) return result;
      this.#pending.add(entry);
      return result.finally(() => this.#pending.delete(entry));
    } finally {
      this.#current = outer;
    }
  }

  exit(callback: Callback, ...args: unknown[]): unknown {
    return this.run(undefined, callback, ...args);
  }

  getStore(): unknown {
    if (this.#current || !this.#everRan) return this.#current?.store;
    if (this.#pending.size === 1) return [...this.#pending][0]?.store;
    throw unavailable('AsyncLocalStorage across callbacks or overlapping runs');
  }

  enterWith(): never {
    throw unavailable('AsyncLocalStorage.enterWith');
  }

  disable(): void {
    this.#pending.clear();
    this.#everRan = false;
  }
}

export const asyncHooks = {
  ...named({ AsyncResource, AsyncLocalStorage }),
  ...lacking('async_hooks', 'createHook executionAsyncResource'),
  asyncWrapProviders: {},
  executionAsyncId: () => 0,
  triggerAsyncId: () => 0,
};
