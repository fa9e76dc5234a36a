import { concat, ownBytes } from '../../../common/bytes.ts';
import type { Stream } from '../protocol.ts';

/** So many writes may be sent at once, and then one more for each interval that passes. */
const BURST = 200;
const INTERVAL_MS = 5;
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
  let allowance = BURST;
  let lastWrite = 0;
  let batch: { stream: Stream; parts: Uint8Array[]; size: number } | undefined;

  function flush(): void {
    if (batch) send(batch.stream, concat(batch.parts));
    batch = undefined;
  }

  function write(stream: Stream, bytes: Uint8Array): void {
    const now = performance.now();
    allowance = Math.min(BURST, allowance + (now - lastWrite) / INTERVAL_MS);
    lastWrite = now;
    if (allowance >= 1 || stream === 'message') {
      allowance = Math.max(allowance - 1, 0);
      flush();
      return send(stream, ownBytes(bytes));
    }
    if (batch?.stream !== stream) flush();
    if (!batch) queueMicrotask(flush);
    batch ??= { stream, parts: [], size: 0 };
    batch.parts.push(new Uint8Array(bytes));
    batch.size += bytes.length;
    if (batch.size >= BATCH_BYTES) flush();
  }

  return { write, flush };
}
