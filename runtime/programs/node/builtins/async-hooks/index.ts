import { named, requireFunction } from '../../errors.ts';
import type { Callback, Program } from '../../program.ts';
import { AsyncContext } from './context.ts';

export function create({ loop, process }: Program): object {
  const context = new AsyncContext(loop);
  const topResource = {};
  let lastId = 1;

  class AsyncResource {
    readonly #frame = context.frame;
    readonly #id = ++lastId;

    runInAsyncScope(callback: Callback, self?: unknown, ...args: unknown[]): unknown {
      return context.run(this.#frame, () => callback.apply(self, args));
    }

    bind(callback: Callback, self?: unknown): Callback {
      requireFunction('fn', callback);
      const run = this.runInAsyncScope.bind(this);
      function bound(this: unknown, ...args: unknown[]): unknown {
        return run(callback, self ?? this, ...args);
      }
      return Object.defineProperty(bound, 'length', { value: callback.length });
    }

    emitDestroy(): this {
      return this;
    }

    asyncId(): number {
      return this.#id;
    }

    triggerAsyncId(): number {
      return 0;
    }

    static bind(callback: Callback, _type?: string, self?: unknown): Callback {
      return new AsyncResource().bind(callback, self);
    }
  }

  class AsyncLocalStorage {
    readonly name: string;
    readonly #defaultValue: unknown;
    /** Frames hold the store under this, so that `disable` can disown them all. */
    #key = {};

    constructor({ name = '', defaultValue }: { name?: string; defaultValue?: unknown } = {}) {
      this.name = name;
      this.#defaultValue = defaultValue;
    }

    run(store: unknown, callback: Callback, ...args: unknown[]): unknown {
      return context.run(new Map(context.frame).set(this.#key, store), () => callback(...args));
    }

    exit(callback: Callback, ...args: unknown[]): unknown {
      return this.run(undefined, callback, ...args);
    }

    enterWith(store: unknown): void {
      context.enter(new Map(context.frame).set(this.#key, store));
    }

    getStore(): unknown {
      const { frame } = context;
      return frame.has(this.#key) ? frame.get(this.#key) : this.#defaultValue;
    }

    disable(): void {
      this.#key = {};
    }

    static bind(callback: Callback): Callback {
      return AsyncResource.bind(callback);
    }

    static snapshot(): Callback {
      return AsyncResource.bind((callback, ...args) => (callback as Callback)(...args));
    }
  }

  // Tools such as `jest --detectOpenHandles` should still do the rest of their work.
  function createHook(): object {
    const hook = {
      enable() {
        process.emitWarning('The embedded runtime never calls the hooks of async_hooks.createHook.');
        return hook;
      },
      disable: () => hook,
    };
    return hook;
  }

  return {
    ...named({ AsyncResource, AsyncLocalStorage }),
    createHook,
    asyncWrapProviders: {},
    executionAsyncResource: () => topResource,
    executionAsyncId: () => 0,
    triggerAsyncId: () => 0,
  };
}
