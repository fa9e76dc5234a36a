/** Calls in both directions over one port. Unlike a port for each callback, one port keeps all in order. */

export type Methods<Api> = Record<keyof Api, (...args: never[]) => unknown>;

export type Calls<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

type Notifications<Api> = {
  [Name in keyof Api]: Api[Name] extends (...args: infer Args) => unknown ? (...args: Args) => void : never;
};

export type Handler = (name: string, args: unknown[]) => unknown;

/** A MessagePort, a worker, or anything that carries messages as they do. */
export interface Port {
  postMessage(message: unknown, transfer: Transferable[]): void;
  addEventListener(type: 'message', listener: (event: MessageEvent) => void): void;
  start?(): void;
  close?(): void;
}

export interface Link<Theirs> {
  peer: Calls<Theirs>;
  /** The same calls, for when no answer is wanted. */
  tell: Notifications<Theirs>;
  /** Closes the port. Calls under way, and later ones, fail with `reason`. */
  close(reason: Error): void;
}

/** An error as plain data, since posting one loses its name and code. */
export interface ErrorData {
  name: string;
  message: string;
  stack?: string;
  code?: string;
  errno?: number;
}

type Message =
  | { type: 'call'; id?: number; name: string; args: unknown[] }
  | { type: 'result'; id: number; value: unknown }
  | { type: 'error'; id: number; error: ErrorData };

/** The peer can call the own methods of `ours`, and reach nothing else. A port among arguments or results moves. */
export function connect<Theirs extends Methods<Theirs>>(
  port: Port,
  /** The methods, or one function that is given each call's name. Calls wait for a promise, in their order. */
  ours: object | Promise<object> | Handler = {},
): Link<Theirs> {
  const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  // Taken now: in the sandbox, a program shares these globals and may replace them.
  const post = port.postMessage.bind(port);
  const Movable = MessagePort;
  let lastId = 0;
  let closedBy: Error | undefined;

  const send = (message: Message, values: unknown[] = []): void =>
    post(
      message,
      values.filter((value) => value instanceof Movable),
    );

  function handle(name: string, args: unknown[], methods = ours): unknown {
    if (typeof methods === 'function') return methods(name, args);
    if (methods instanceof Promise) return methods.then((ready) => handle(name, args, ready));
    if (!Object.hasOwn(methods, name)) throw new Error(`There is no call named "${name}".`);
    return Reflect.apply(Reflect.get(methods, name), methods, args);
  }

  async function answer(id: number | undefined, name: string, args: unknown[]): Promise<void> {
    try {
      const value = await handle(name, args);
      if (id !== undefined) send({ type: 'result', id, value }, [value]);
    } catch (error) {
      if (id !== undefined) send({ type: 'error', id, error: toErrorData(error) });
    }
  }

  port.addEventListener('message', ({ data: message }: MessageEvent<Message | null>) => {
    if (!message || closedBy) return;
    if (message.type === 'call') return void answer(message.id, message.name, message.args);
    const call = waiting.get(message.id);
    waiting.delete(message.id);
    if (message.type === 'result') call?.resolve(message.value);
    else call?.reject(fromErrorData(message.error));
  });
  port.start?.();

  return {
    peer: methodsOf<Calls<Theirs>>(
      (name, args) =>
        new Promise((resolve, reject) => {
          if (closedBy) throw closedBy;
          const id = ++lastId;
          send({ type: 'call', id, name, args }, args);
          waiting.set(id, { resolve, reject });
        }),
    ),
    tell: methodsOf((name, args) => closedBy || send({ type: 'call', name, args }, args)),
    close(reason) {
      closedBy ??= reason;
      for (const call of waiting.values()) call.reject(closedBy);
      waiting.clear();
      port.close?.();
    },
  };
}

/** An object with every method, but for `then`, so that it can be a promise's result. */
export function methodsOf<Api>(call: Handler): Api {
  const get = (_: object, name: string | symbol): unknown =>
    name === 'then' || typeof name === 'symbol' ? undefined : (...args: unknown[]) => call(name, args);
  return new Proxy({}, { get }) as Api;
}

export function toErrorData(error: unknown): ErrorData {
  if (!(error instanceof Error)) return { name: 'Error', message: String(error) };
  const { name, message, stack, code, errno } = error as ErrorData;
  return { name, message, stack, ...(typeof code === 'string' && { code, errno }) };
}

export function fromErrorData({ name, message, stack, ...details }: ErrorData): Error {
  const error = Object.assign(new Error(message), details, stack && { stack });
  return Object.defineProperty(error, 'name', { value: name, writable: true, configurable: true });
}
