import { concat, trimmed } from '../bytes.ts';
import type { Stream } from '../protocol.ts';

const WINDOW_MS = 20;
const MESSAGES_PER_WINDOW = 200;
const BATCH_BYTES = 64 * 1024;

export interface Output {
  write(stream: Stream, bytes: Uint8Array): void;
  flush(): void;
}

/**
 * Sends each write at once, since the program may never pause again. Only a flood is gathered into
 * batches, so that it cannot bury the supervisor in messages.
 */
export function batchedOutput(send: (stream: Stream, bytes: Uint8Array) => void): Output {
  let windowStart = 0;
  let sent = 0;
  let batch: { stream: Stream; parts: Uint8Array[]; size: number } | undefined;

  function flush(): void {
    if (batch) send(batch.stream, concat(batch.parts));
    batch = undefined;
  }

  function write(stream: Stream, bytes: Uint8Array): void {
    const now = performance.now();
    if (now - windowStart > WINDOW_MS) [windowStart, sent] = [now, 0];
    if (sent++ < MESSAGES_PER_WINDOW || stream === 'message') {
      flush();
      return send(stream, trimmed(bytes));
    }
    if (batch?.stream !== stream) flush();
    if (sent === MESSAGES_PER_WINDOW + 1 || !batch) queueMicrotask(flush);
    batch ??= { stream, parts: [], size: 0 };
    batch.parts.push(new Uint8Array(bytes));
    batch.size += bytes.length;
    if (batch.size >= BATCH_BYTES) flush();
  }

  return { write, flush };
}
