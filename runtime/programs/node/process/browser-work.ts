import type { Program } from '../program.ts';

type Methods = Record<PropertyKey, ((...args: unknown[]) => never) | undefined>;

/** A web stream's source may be the browser, or code that will never push again. We cannot tell which. */
const STREAM_PATIENCE_MS = 1000;

/** The browser finishes some work in its own time, which the event loop would take for having nothing to do. */
export function awaitBrowserWork(program: Program): void {
  const { loop } = program;
  keepAliveDuring(program, WebAssembly, ['compile', 'instantiate']);
  keepAliveDuring(program, Blob.prototype, ['arrayBuffer', 'bytes', 'text']);

  const patiently = (promise: Promise<unknown>): unknown => loop.wait(promise, STREAM_PATIENCE_MS);
  wrapResults(ReadableStreamDefaultReader.prototype, ['read'], patiently);
  wrapResults(ReadableStream.prototype, ['pipeTo'], patiently);
  wrapResults(ReadableStream.prototype, ['values', Symbol.asyncIterator], (iterator) => {
    wrapResults(iterator, ['next'], patiently);
    return iterator;
  });
}

function keepAliveDuring({ loop }: Program, owner: object, names: string[]): void {
  wrapResults(owner, names, (promise) => loop.wait(promise));
}

function wrapResults(owner: object, names: PropertyKey[], wrap: (result: never) => unknown): void {
  for (const name of names) {
    const method = (owner as Methods)[name];
    if (!method) continue;
    Reflect.set(owner, name, function (this: unknown, ...args: unknown[]) {
      return wrap(method.apply(this, args));
    });
  }
}
