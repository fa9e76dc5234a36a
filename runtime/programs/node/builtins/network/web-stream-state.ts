import { codedError } from '../../errors.ts';

interface Deferred {
  promise: Promise<void>;
  resolve(): void;
  reject(error: unknown): void;
}

interface State {
  disturbed: boolean;
  phase: 'readable' | 'closed' | 'errored';
  error?: unknown;
  closed: Deferred;
}

type Method = (this: never, ...args: unknown[]) => unknown;

const invalidState = (message: string): Error =>
  codedError(TypeError, 'ERR_INVALID_STATE', `Invalid state: ${message}`);

function around<Self>(
  owner: object,
  name: PropertyKey,
  wrap: (self: Self, call: () => never) => unknown,
): void {
  const method = Reflect.get(owner, name) as Method;
  Reflect.set(owner, name, function (this: Self, ...args: unknown[]) {
    return wrap(this, () => method.apply(this as never, args) as never);
  });
}

/**
 * `stream.isDisturbed`, `finished` and their kin read a web stream's state from symbols that only Node's streams
 * have, and undici tells Node's errors by their words. This gives the browser's streams both.
 */
export function showWebStreamState(): void {
  const states = new WeakMap<ReadableStream, State>();
  const streamsOfReaders = new WeakMap<object, ReadableStream>();
  const { prototype } = ReadableStream;

  function stateOf(stream: ReadableStream): State {
    const state = states.get(stream) ?? { disturbed: false, phase: 'readable', closed: deferred() };
    states.set(stream, state);
    return state;
  }

  function endsWith(stream: ReadableStream, ending: Promise<unknown>, counts = (): boolean => true): void {
    const state = stateOf(stream);
    ending.then(
      () => Object.assign(state, { phase: 'closed' }).closed.resolve(),
      (error: unknown) => counts() && Object.assign(state, { phase: 'errored', error }).closed.reject(error),
    );
  }

  const getters: Record<string, (state: State) => unknown> = {
    'stream.disturbed': ({ disturbed }) => disturbed,
    'stream.readable': ({ phase }) => phase === 'readable',
    'stream.errored': ({ phase }) => phase === 'errored',
    'webstream.isClosedPromise': ({ closed }) => closed,
  };
  for (const [name, read] of Object.entries(getters)) {
    Object.defineProperty(prototype, Symbol.for(`nodejs.${name}`), {
      configurable: true,
      get(this: ReadableStream) {
        return read(stateOf(this));
      },
    });
  }

  around<ReadableStream>(prototype, 'getReader', (stream, call) => {
    const reader: ReadableStreamDefaultReader = call();
    streamsOfReaders.set(reader, stream);
    endsWith(stream, reader.closed, () => streamsOfReaders.has(reader));
    return reader;
  });
  for (const Reader of [ReadableStreamDefaultReader, ReadableStreamBYOBReader]) {
    around<object>(
      Reader.prototype,
      'releaseLock',
      (reader, call) => (streamsOfReaders.delete(reader), call()),
    );
    for (const name of ['read', 'cancel']) {
      around<object>(Reader.prototype, name, (reader, call) => {
        const stream = streamsOfReaders.get(reader);
        if (stream) stateOf(stream).disturbed = true;
        return call();
      });
    }
  }
  for (const name of ['cancel', 'pipeTo']) {
    around<ReadableStream>(prototype, name, (stream, call) => {
      if (stream.locked) return Promise.reject(invalidState('ReadableStream is locked'));
      stateOf(stream).disturbed = true;
      const ending: Promise<void> = call();
      endsWith(stream, ending);
      // A promise of its own, so that the program is still told if it leaves a failure unhandled.
      return ending.then();
    });
  }
  around<ReadableStream>(
    prototype,
    'pipeThrough',
    (stream, call) => ((stateOf(stream).disturbed = true), call()),
  );
  for (const name of ['values', Symbol.asyncIterator]) {
    around<ReadableStream>(prototype, name, (stream, call) => {
      const iterator: object = call();
      around(iterator, 'next', (_, next) => {
        const result: Promise<IteratorResult<unknown>> = next();
        stateOf(stream).disturbed = true;
        return result.then(
          (step) => (step.done && endsWith(stream, result), step),
          () => (endsWith(stream, result), result),
        );
      });
      return iterator;
    });
  }
  for (const Controller of [ReadableStreamDefaultController, ReadableByteStreamController]) {
    for (const name of ['close', 'enqueue']) {
      around(Controller.prototype, name, (_, call) => {
        try {
          return call();
        } catch (error) {
          throw /clos|errored/.test(String(error).replace(/execute '\w+'/, ''))
            ? invalidState('Controller is already closed')
            : error;
        }
      });
    }
  }
}

function deferred(): Deferred {
  const settlers = {} as Deferred;
  settlers.promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  settlers.promise.catch(() => {});
  return settlers;
}
