/** Calls in both directions over one port. Unlike a port for each callback, one port keeps all in order. */

type Methods<Api> = { [Name in keyof Api]: (...args: never[]) => unknown };

export interface Peer<Api extends Methods<Api>> {
  call<Name extends keyof Api>(
    name: Name,
    ...args: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>>;
  /** A call that wants no answer. */
  tell<Name extends keyof Api>(name: Name, ...args: Parameters<Api[Name]>): void;
  /** Rejects every call that is still waiting, and all later ones. */
  close(reason: Error): void;
}

type Message =
  | { type: 'call'; id?: number; name: string; args: unknown[] }
  | { type: 'result'; id: number; value: unknown }
  | { type: 'error'; id: number; message: string; code?: string };

export function connect<Remote extends Methods<Remote>, Local extends Methods<Local>>(
  port: MessagePort,
  local: Local,
  /** Sees each incoming call first, and throws to refuse it. */
  check?: (name: string, args: unknown[]) => void,
): Peer<Remote> {
  const waiting = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  const send = port.postMessage.bind(port) as (message: Message) => void;
  let nextId = 0;
  let closed: Error | undefined;

  async function answer(id: number | undefined, name: string, args: unknown[]): Promise<void> {
    try {
      check?.(name, args);
      const result = local[name as keyof Local](...(args as never[]));
      if (id !== undefined) send({ type: 'result', id, value: await result });
    } catch (error) {
      const { message, code } = error as Error & { code?: string };
      if (id !== undefined) send({ type: 'error', id, message, code });
    }
  }

  port.onmessage = ({ data: message }: MessageEvent<Message>) => {
    if (message.type === 'call') return void answer(message.id, message.name, message.args);
    const call = waiting.get(message.id);
    waiting.delete(message.id);
    if (message.type === 'result') call?.resolve(message.value as never);
    else call?.reject(Object.assign(new Error(message.message), message.code && { code: message.code }));
  };

  return {
    call: (name, ...args) =>
      new Promise((resolve, reject) => {
        if (closed) throw closed;
        send({ type: 'call', id: nextId, name: name as string, args });
        waiting.set(nextId++, { resolve, reject });
      }),
    tell: (name, ...args) => send({ type: 'call', name: name as string, args }),
    close(reason) {
      closed = reason;
      port.onmessage = null;
      port.close();
      for (const call of waiting.values()) call.reject(reason);
      waiting.clear();
    },
  };
}
