/** The global through which code from compile/lower-async.ts reaches these. */
export const ASYNC_HELPERS = '_$async_';

type Body = () => Generator<unknown, unknown, unknown>;
type Method = 'next' | 'throw' | 'return';

/** What a lowered `await` yields, as opposed to what a `yield` of the program's does. */
class Awaited {
  readonly value: unknown;

  constructor(value: unknown) {
    this.value = value;
  }
}

export function createAsyncHelpers(Promise: PromiseConstructor): object {
  /** Resumes a body, through all its awaits, as far as its next real `yield` or its end. */
  function advance(steps: Generator, method: Method, sent: unknown): Promise<IteratorResult<unknown>> {
    return new Promise((resolve, reject) => {
      const step = (how: Method, value: unknown): void => {
        try {
          const result = steps[how](value);
          if (!(result.value instanceof Awaited)) {
            return void Promise.resolve(result.value).then(
              (settled) => resolve({ ...result, value: settled }),
              reject,
            );
          }
          Promise.resolve(result.value.value).then(
            (settled) => step('next', settled),
            (error) => step('throw', error),
          );
        } catch (error) {
          reject(error);
        }
      };
      step(method, sent);
    });
  }

  /** For `for await`: a promise of each result, for as long as the loop asks. */
  function* results(source: AsyncIterable<unknown> & Iterable<unknown>): Generator<unknown> {
    const iterator = source[Symbol.asyncIterator]?.() ?? source[Symbol.iterator]();
    let done = false;
    const settle = (result: IteratorResult<unknown>): unknown => {
      done = result.done === true;
      return Promise.resolve(result.value).then((value) => ({ done, value }));
    };
    try {
      for (;;) yield Promise.resolve(iterator.next()).then(settle);
    } finally {
      if (!done) void iterator.return?.();
    }
  }

  return {
    results,
    wait: (value: unknown) => new Awaited(value),
    /** Lets a lowered `await` start with a name, since a parenthesis could continue the line before. */
    got: (value: unknown) => value,
    method: (value: unknown, self: unknown) => (typeof value === 'function' ? value.bind(self) : value),
    run: (self: unknown, args: [], body: Body) =>
      advance(body.apply(self, args), 'next', undefined).then(({ value }) => value),
    generate(self: unknown, args: [], body: Body) {
      const steps = body.apply(self, args);
      let last: Promise<unknown> = Promise.resolve();
      const queued = (method: Method) => (value: unknown) => {
        const go = (): unknown => advance(steps, method, value);
        return (last = last.then(go, go));
      };
      const generator = {
        next: queued('next'),
        throw: queued('throw'),
        return: queued('return'),
        [Symbol.asyncIterator]: () => generator,
      };
      return generator;
    },
    *delegate(
      source: AsyncIterable<unknown> & Iterable<unknown>,
    ): Generator<unknown, unknown, IteratorResult<unknown>> {
      for (const promise of results(source)) {
        const { done, value } = yield new Awaited(promise);
        if (done) return value;
        yield value;
      }
    },
  };
}
