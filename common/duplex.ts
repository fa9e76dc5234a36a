import { expose, wrap, type Endpoint } from 'comlink';

export type Methods<T> = Record<keyof T, (...args: never[]) => unknown>;

export type Calls<T> = {
  [Name in keyof T]: T[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** A MessagePort, or anything that carries messages as one does. */
export interface Port extends Endpoint {
  start(): void;
  close(): void;
}

export interface Duplex<Theirs> {
  peer: Calls<Theirs>;
  /** Closes the port. Calls under way, and later ones, fail with `reason`. */
  close(reason: Error): void;
}

/**
 * Calls both ways over one port. Comlink would give each callback a port of its own, and messages on
 * different ports overtake each other; here all that one side sends arrives in the order it was sent.
 */
export function duplex<Theirs extends Methods<Theirs>>(port: Port, ours: object): Duplex<Theirs> {
  expose(ours, onlyCallsOf(ours, port));
  const remote = wrap(port) as unknown as Record<string, (...args: unknown[]) => Promise<unknown>>;
  const underWay = new Set<(reason: Error) => void>();
  let closedBy: Error | undefined;

  const call = (name: string, args: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) => {
      if (closedBy) return reject(closedBy);
      underWay.add(reject);
      void remote[name]?.(...args)
        .then(resolve, reject)
        .finally(() => underWay.delete(reject));
    });

  return {
    peer: new Proxy({} as Calls<Theirs>, {
      get: (_, name: string) => (name === 'then' ? undefined : (...args: unknown[]) => call(name, args)),
    }),
    close(reason) {
      closedBy ??= reason;
      for (const reject of underWay) reject(closedBy);
      underWay.clear();
      port.close();
    },
  };
}

/** Comlink lets a peer read and set any property it can reach, prototypes included. Ours may only call. */
function onlyCallsOf(methods: object, port: Port): Endpoint {
  const isCall = ({ data }: MessageEvent): boolean =>
    data?.type === 'APPLY' && data.path?.length === 1 && Object.hasOwn(methods, data.path[0]);
  return {
    postMessage: (message, transfer = []) => port.postMessage(message, transfer),
    addEventListener(_type, listener) {
      port.addEventListener('message', (event) => {
        if (isCall(event as MessageEvent)) (listener as EventListener)(event);
      });
    },
    // Comlink removes its listener only on a release message, which is never let through.
    removeEventListener() {},
    start: () => port.start(),
  };
}
