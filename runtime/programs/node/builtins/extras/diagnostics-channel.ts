import { named, requireFunction } from '../../errors.ts';
import type { Callback, Program } from '../../program.ts';

type Name = string | symbol;
type Context = Record<string, unknown>;

interface Store {
  run(store: unknown, callback: () => unknown): unknown;
}

const PHASES = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'] as const;
type Phase = (typeof PHASES)[number];

export function createDiagnosticsChannel({ loop }: Program): object {
  const channels = new Map<Name, Channel>();
  const channel = (name: Name): Channel => channels.get(name) ?? new Channel(name);

  class Channel {
    name: Name;
    #subscribers: Callback[] = [];
    readonly #stores = new Map<Store, Callback>();

    constructor(name: Name) {
      this.name = name;
      channels.set(name, this);
    }

    get hasSubscribers(): boolean {
      return this.#subscribers.length + this.#stores.size > 0;
    }

    subscribe(subscriber: unknown): void {
      requireFunction('subscription', subscriber);
      this.#subscribers = [...this.#subscribers, subscriber];
    }

    unsubscribe(subscriber: Callback): boolean {
      const found = this.#subscribers.indexOf(subscriber);
      this.#subscribers = this.#subscribers.filter((_, at) => at !== found);
      return found >= 0;
    }

    bindStore(store: Store, transform: Callback = (data) => data): void {
      this.#stores.set(store, transform);
    }

    unbindStore(store: Store): boolean {
      return this.#stores.delete(store);
    }

    publish(data: unknown): void {
      for (const subscriber of this.#subscribers) {
        try {
          subscriber(data, this.name);
        } catch (error) {
          // A subscriber's fault is the process's, and never the publisher's.
          loop.nextTick(() => {
            throw error;
          });
        }
      }
    }

    runStores(data: unknown, action: Callback, self?: unknown, ...args: unknown[]): unknown {
      const innermost = (): unknown => (this.publish(data), action.apply(self, args));
      return [...this.#stores].reduce(
        (inner, [store, transform]) =>
          () =>
            store.run(transform(data), inner),
        innermost,
      )();
    }
  }

  class TracingChannel {
    declare start: Channel;
    declare end: Channel;
    declare asyncStart: Channel;
    declare asyncEnd: Channel;
    declare error: Channel;

    constructor(given: string | Record<Phase, Channel>) {
      for (const phase of PHASES)
        this[phase] = typeof given === 'string' ? channel(`tracing:${given}:${phase}`) : given[phase];
    }

    get hasSubscribers(): boolean {
      return PHASES.some((phase) => this[phase].hasSubscribers);
    }

    subscribe(handlers: Partial<Record<Phase, Callback>>): void {
      for (const phase of PHASES) if (handlers[phase]) this[phase].subscribe(handlers[phase]);
    }

    unsubscribe(handlers: Partial<Record<Phase, Callback>>): boolean {
      return PHASES.map((phase) => !handlers[phase] || this[phase].unsubscribe(handlers[phase])).every(
        Boolean,
      );
    }

    traceSync(action: Callback, context: Context = {}, self?: unknown, ...args: unknown[]): unknown {
      if (!this.hasSubscribers) return action.apply(self, args);
      return this.#trace(context, () => (context.result = action.apply(self, args)));
    }

    tracePromise(action: Callback, context: Context = {}, self?: unknown, ...args: unknown[]): unknown {
      if (!this.hasSubscribers) return action.apply(self, args);
      return this.#trace(context, () =>
        Promise.resolve(action.apply(self, args))
          .then(
            (result) => (context.result = result),
            (error: unknown) => {
              this.#fail(context, error);
              throw error;
            },
          )
          .finally(() => {
            this.asyncStart.publish(context);
            this.asyncEnd.publish(context);
          }),
      );
    }

    traceCallback(
      action: Callback,
      position = -1,
      context: Context = {},
      self?: unknown,
      ...args: unknown[]
    ): unknown {
      if (!this.hasSubscribers) return action.apply(self, args);
      const callback = args.at(position);
      requireFunction('callback', callback);
      args.splice(position, 1, (...results: unknown[]) => {
        if (results[0]) this.#fail(context, results[0]);
        else context.result = results[1];
        return this.asyncStart.runStores(context, () => {
          try {
            return callback(...results);
          } finally {
            this.asyncEnd.publish(context);
          }
        });
      });
      return this.#trace(context, () => action.apply(self, args));
    }

    #trace(context: Context, action: () => unknown): unknown {
      return this.start.runStores(context, () => {
        try {
          return action();
        } catch (error) {
          this.#fail(context, error);
          throw error;
        } finally {
          this.end.publish(context);
        }
      });
    }

    #fail(context: Context, error: unknown): void {
      context.error = error;
      this.error.publish(context);
    }
  }

  return {
    ...named({ Channel }),
    channel,
    hasSubscribers: (name: Name) => channels.get(name)?.hasSubscribers ?? false,
    subscribe: (name: Name, subscriber: Callback) => channel(name).subscribe(subscriber),
    unsubscribe: (name: Name, subscriber: Callback) => channel(name).unsubscribe(subscriber),
    tracingChannel: (given: string | Record<Phase, Channel>) => new TracingChannel(given),
  };
}
