import { encode } from '../../../kernel/bytes.ts';
import { codedError } from '../errors.ts';
import type { Callback, Program } from '../program.ts';
import type { EventEmitter } from 'events';

/**
 * Gives one end of a `fork` its `send`, `disconnect` and `connected`. Returns the function that takes what the
 * other end sent: a message as JSON, or null when it has disconnected.
 */
export function addChannel(
  end: EventEmitter,
  { loop }: Program,
  post: (json: string | null) => void,
): (json: string | null) => void {
  const channel = Object.assign(end, {
    connected: true,
    send(message: unknown, ...rest: unknown[]) {
      const callback = rest.find((arg) => typeof arg === 'function') as Callback | undefined;
      const error = channel.connected ? null : codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed');
      if (!error) post(JSON.stringify(message));
      loop.nextTick(() => (callback ? callback(error) : error && end.emit('error', error)));
      return !error;
    },
    disconnect() {
      if (channel.connected) post(null);
      close();
    },
  });
  // As in Node, messages wait for the first listener.
  const waiting: string[] = [];
  const deliver = (): void => {
    while (waiting.length > 0 && end.listenerCount('message') > 0)
      end.emit('message', JSON.parse(waiting.shift() as string));
  };
  function close(): void {
    if (channel.connected) loop.defer(() => end.emit('disconnect'));
    channel.connected = false;
  }
  end.on('newListener', (event) => event === 'message' && loop.defer(deliver));
  return (json) => {
    if (json === null) return close();
    waiting.push(json);
    loop.defer(deliver);
  };
}

/** The child's end, which keeps it alive for as long as it listens. */
export function openParentChannel(program: Program): (json: string | null) => void {
  const { process, kernel, loop } = program;
  let release: (() => void) | undefined;
  const update = (): void => {
    release?.();
    release =
      Reflect.get(process, 'connected') && process.listenerCount('message') > 0 ? loop.hold() : undefined;
  };
  for (const event of ['disconnect', 'removeListener', 'newListener'])
    process.on(event, () => loop.nextTick(update));
  return addChannel(process, program, (json) => kernel.output('message', encode(json ?? '')));
}
