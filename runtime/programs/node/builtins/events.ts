import { EventEmitter } from 'events';
import { abortError, named } from '../errors.ts';
import type { Callback, Program } from '../program.ts';

/** The `events` package, with what Node has added since. */
export { EventEmitter };

type Source = EventEmitter | EventTarget;

const errorMonitor = Symbol('events.errorMonitor');
const { emit, listenerCount } = EventEmitter.prototype;

EventEmitter.prototype.emit = function (this: EventEmitter, event, ...args) {
  if (event === 'error') emit.call(this, errorMonitor, ...args);
  return emit.call(this, event, ...args);
};

EventEmitter.prototype.listenerCount = function (this: EventEmitter, event, only?: unknown) {
  return only
    ? this.listeners(event as string).filter((listener) => listener === only).length
    : listenerCount.call(this, event as string);
};

/** Returns the function that stops listening. */
function listen(source: Source | undefined, event: string, listener: Callback): () => void {
  if (!source) return () => {};
  if ('on' in source) {
    source.on(event, listener);
    return () => source.removeListener(event, listener);
  }
  source.addEventListener(event, listener);
  return () => source.removeEventListener(event, listener);
}

function on(
  source: Source,
  event: string,
  { signal, close = [] }: { signal?: AbortSignal; close?: string[] } = {},
): AsyncIterableIterator<unknown[]> {
  if (signal?.aborted) throw abortError(signal);
  const queue: unknown[][] = [];
  const waiting: (() => void)[] = [];
  let ending: { error?: unknown } | undefined;
  const wake = (): void => waiting.splice(0).forEach((resume) => resume());
  const end = (how: { error?: unknown }): void => {
    ending ??= how;
    for (const stop of stops) stop();
    wake();
  };
  const stops = [
    listen(source, event, (...args) => queue.push(args) && wake()),
    listen(event !== 'error' && 'on' in source ? source : undefined, 'error', (error) => end({ error })),
    listen(signal, 'abort', () => end({ error: abortError(signal) })),
    ...close.map((name) => listen(source, name, () => end({}))),
  ];
  return {
    async next() {
      while (queue.length === 0 && !ending) await new Promise<void>((resume) => waiting.push(resume));
      if (queue.length > 0) return { done: false, value: queue.shift() as unknown[] };
      const last = ending ?? {};
      ending = {};
      if ('error' in last) throw last.error;
      return { done: true, value: undefined };
    },
    async return() {
      end({});
      return { done: true, value: undefined };
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

function once(source: Source, event: string, { signal }: { signal?: AbortSignal } = {}): Promise<unknown[]> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw abortError(signal);
    const settle = <Value>(how: (value: Value) => void, value: Value): void => {
      for (const stop of stops) stop();
      how(value);
    };
    const stops = [
      listen(source, event, (...args) => settle(resolve, args)),
      listen(event !== 'error' && 'on' in source ? source : undefined, 'error', (error) =>
        settle(reject, error),
      ),
      listen(signal, 'abort', () => settle(reject, abortError(signal))),
    ];
  });
}

/** `emit` for an emitter made with `captureRejections`: a listener's rejection becomes its 'error' event. */
function emitCapturing(this: EventEmitter, event: string | symbol, ...args: unknown[]): boolean {
  if (event === 'error') return EventEmitter.prototype.emit.call(this, event, ...args);
  const listeners = this.rawListeners(event);
  for (const listener of listeners) {
    const result: unknown = listener.apply(this, args);
    if (result instanceof Promise) result.catch((error: unknown) => this.emit('error', error));
  }
  return listeners.length > 0;
}

/** The package's constructor takes no options. */
function WithOptions(this: EventEmitter, options?: { captureRejections?: boolean }): void {
  Reflect.apply(EventEmitter, this, []);
  if (options?.captureRejections || events.captureRejections) {
    Object.defineProperty(this, 'emit', { value: emitCapturing, writable: true, configurable: true });
  }
}
Object.defineProperties(WithOptions, Object.getOwnPropertyDescriptors(EventEmitter));
EventEmitter.prototype.constructor = WithOptions;

export const events = Object.assign(WithOptions, named({ EventEmitter: WithOptions }), {
  captureRejections: false,
  usingDomains: false,
  on,
  once,
  errorMonitor,
  captureRejectionSymbol: Symbol.for('nodejs.rejection'),
  // The browser does not show an EventTarget's listeners.
  getEventListeners: (source: Source, event: string) => ('on' in source ? source.listeners(event) : []),
  getMaxListeners: (source: Source) =>
    'on' in source ? source.getMaxListeners() : EventEmitter.defaultMaxListeners,
  setMaxListeners(most: number, ...sources: Source[]) {
    if (sources.length === 0) EventEmitter.defaultMaxListeners = most;
    for (const source of sources) if ('on' in source) source.setMaxListeners(most);
  },
  addAbortListener(signal: AbortSignal, listener: Callback) {
    if (signal.aborted) queueMicrotask(listener);
    return { [Symbol.dispose]: listen(signal, 'abort', listener) };
  },
});

export function createEvents(program: Program): object {
  type AsyncHooks = typeof import('node:async_hooks');

  class EventEmitterAsyncResource extends EventEmitter {
    readonly asyncResource: InstanceType<AsyncHooks['AsyncResource']>;

    constructor(options?: string | { name?: string }) {
      super();
      const { AsyncResource } = program.builtin<AsyncHooks>('async_hooks');
      const name = typeof options === 'string' ? options : (options?.name ?? new.target.name);
      this.asyncResource = Object.assign(new AsyncResource(name), { eventEmitter: this });
    }

    get asyncId(): number {
      return this.asyncResource.asyncId();
    }

    get triggerAsyncId(): number {
      return this.asyncResource.triggerAsyncId();
    }

    override emit(event: string | symbol, ...args: unknown[]): boolean {
      return this.asyncResource.runInAsyncScope(() => super.emit(event, ...args));
    }

    emitDestroy(): void {
      this.asyncResource.emitDestroy();
    }
  }
  return Object.assign(events, named({ EventEmitterAsyncResource }));
}
