import { decode, encode, NO_BYTES } from '../../../kernel/bytes.ts';
import { codedError } from '../errors.ts';
import type { Callback, Program } from '../program.ts';
import type { EventEmitter } from 'events';

const { parse, stringify } = JSON;
const AS_JSON = {
  serialize: (message: unknown): Uint8Array => encode(stringify(message)),
  deserialize: (bytes: Uint8Array): unknown => parse(decode(bytes)),
};

/**
 * Gives one end of a `fork` its `send`, `disconnect` and `connected`. Returns the function that takes what the
 * other end sent: a message, or no bytes when it has disconnected.
 */
export function addChannel(
  end: EventEmitter,
  { loop, builtin }: Program,
  advanced: boolean,
  post: (bytes: Uint8Array) => void,
): (bytes: Uint8Array) => void {
  const { serialize, deserialize } = advanced ? builtin<typeof AS_JSON>('v8') : AS_JSON;
  const channel = Object.assign(end, {
    connected: true,
    send(message: unknown, ...rest: unknown[]) {
      const callback = rest.find((arg) => typeof arg === 'function') as Callback | undefined;
      const error = channel.connected ? null : codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed');
      if (!error) post(serialize(message));
      loop.nextTick(() => (callback ? callback(error) : error && end.emit('error', error)));
      return !error;
    },
    disconnect() {
      if (channel.connected) post(NO_BYTES);
      close();
    },
  });
  // As in Node, messages wait for the first listener.
  const waiting: Uint8Array[] = [];
  const deliver = (): void => {
    while (waiting.length > 0 && end.listenerCount('message') > 0)
      end.emit('message', deserialize(waiting.shift() as Uint8Array));
  };
  function close(): void {
    if (channel.connected) loop.defer(() => end.emit('disconnect'));
    channel.connected = false;
  }
  end.on('newListener', (event) => event === 'message' && loop.defer(deliver));
  return (bytes) => {
    if (bytes.length === 0) return close();
    waiting.push(bytes);
    loop.defer(deliver);
  };
}

/** The child's end, which keeps it alive for as long as it listens. */
export function openParentChannel(program: Program): (bytes: Uint8Array) => void {
  const { process, kernel, loop } = program;
  let release: (() => void) | undefined;
  const update = (): void => {
    release?.();
    release =
      Reflect.get(process, 'connected') && process.listenerCount('message') > 0 ? loop.hold() : undefined;
  };
  for (const event of ['disconnect', 'removeListener', 'newListener'])
    process.on(event, () => loop.nextTick(update));
  const advanced = program.job.messages === 'ipc-advanced';
  // Tools ask for `channel` to learn that they were forked.
  Object.assign(process, { channel: { ref: update, unref: () => release?.() } });
  return addChannel(process, program, advanced, (bytes) => kernel.output('message', bytes));
}
