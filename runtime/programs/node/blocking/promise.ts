type Settlement = { state: 'fulfilled' | 'rejected'; value: unknown };
type Handler = ((value: unknown) => unknown) | null | undefined;
type Settle = (value?: unknown) => void;

/**
 * The language's Promise, except that its callbacks go to `enqueue`, whose owner may run them at any moment.
 * `onRejected` hears of each rejection, with a way to ask later whether anyone has handled it.
 */
export function createPromiseClass(
  enqueue: (job: () => void) => void,
  onRejected: (reason: unknown, promise: unknown, isHandled: () => boolean) => void,
): PromiseConstructor {
  class Promise {
    #outcome?: Settlement;
    #reactions: ((outcome: Settlement) => void)[] = [];
    #handled = false;

    constructor(executor: (resolve: Settle, reject: Settle) => void) {
      this.#adopt(executor);
    }

    get [Symbol.toStringTag](): string {
      return 'Promise';
    }

    then(onFulfilled?: Handler, onRejection?: Handler): Promise {
      this.#handled = true;
      return new Promise((resolve, reject) => {
        const react = ({ state, value }: Settlement): void =>
          enqueue(() => {
            const handler = state === 'fulfilled' ? onFulfilled : onRejection;
            if (typeof handler !== 'function') return (state === 'fulfilled' ? resolve : reject)(value);
            try {
              resolve(handler(value));
            } catch (error) {
              reject(error);
            }
          });
        if (this.#outcome) react(this.#outcome);
        else this.#reactions.push(react);
      });
    }

    catch(onRejection?: Handler): Promise {
      return this.then(undefined, onRejection);
    }

    finally(onSettled?: () => unknown): Promise {
      const then = (next: () => unknown): Promise => Promise.resolve(onSettled?.()).then(next);
      return this.then(
        (value) => then(() => value),
        (reason) => then(() => Promise.reject(reason)),
      );
    }

    static resolve(value?: unknown): Promise {
      return value instanceof Promise ? value : new Promise((resolve) => resolve(value));
    }

    static reject(reason?: unknown): Promise {
      return new Promise((_, reject) => reject(reason));
    }

    static race(values: Iterable<unknown>): Promise {
      return new Promise((resolve, reject) => {
        for (const value of values) Promise.resolve(value).then(resolve, reject);
      });
    }

    static all(values: Iterable<unknown>): Promise {
      return new Promise((resolve, reject) => {
        const results = [...values];
        let left = results.length;
        if (left === 0) resolve(results);
        results.forEach((value, at) => {
          const keep = (result: unknown): void => {
            results[at] = result;
            if (--left === 0) resolve(results);
          };
          Promise.resolve(value).then(keep, reject);
        });
      });
    }

    static allSettled(values: Iterable<unknown>): Promise {
      const settled = (given: unknown): Promise =>
        Promise.resolve(given).then(
          (value) => ({ status: 'fulfilled', value }),
          (reason) => ({ status: 'rejected', reason }),
        );
      return Promise.all([...values].map(settled));
    }

    static any(values: Iterable<unknown>): Promise {
      const inverted = (given: unknown): Promise =>
        Promise.resolve(given).then(Promise.reject, (reason) => reason);
      return Promise.all([...values].map(inverted)).then(
        (reasons) => Promise.reject(new AggregateError(reasons as unknown[], 'All promises were rejected')),
        (value) => value,
      );
    }

    #adopt(executor: (resolve: Settle, reject: Settle) => void): void {
      let called = false;
      const once =
        (settle: Settle): Settle =>
        (value) => {
          if (called) return;
          called = true;
          settle(value);
        };
      const reject = once((value) => this.#settle({ state: 'rejected', value }));
      try {
        executor(
          once((value) => this.#resolve(value)),
          reject,
        );
      } catch (error) {
        reject(error);
      }
    }

    #resolve(value: unknown): void {
      const then = Object(value) === value ? (value as PromiseLike<unknown>).then : undefined;
      if (typeof then === 'function') enqueue(() => this.#adopt(then.bind(value)));
      else this.#settle({ state: 'fulfilled', value });
    }

    #settle(outcome: Settlement): void {
      this.#outcome = outcome;
      if (outcome.state === 'rejected') onRejected(outcome.value, this, () => this.#handled);
      for (const react of this.#reactions.splice(0)) react(outcome);
    }
  }
  return Object.defineProperty(Promise, 'name', { value: 'Promise' }) as unknown as PromiseConstructor;
}
