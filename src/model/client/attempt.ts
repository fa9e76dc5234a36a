import { ServerFailure } from '../failure';
import type { JsonObject, Reply, SendOptions, WireBody } from '../model';
import type { Assembler } from '../reply/assembler';
import type { Writing } from './dialect';
import type { Patience } from './retry';
import type { Transport } from '../transport';

const RUNAWAY = Symbol('runaway');

/** Sends a request once, and gives up on a server that goes silent or a model that will not stop. */
export async function attempt(
  transport: Transport,
  body: WireBody,
  { protocol, quirks: { api } }: Writing,
  assembler: Assembler,
  { signal, onEvent }: SendOptions,
  patience: Patience,
): Promise<Reply> {
  signal.throwIfAborted();
  const reader = protocol.createReader(assembler);
  const request = new AbortController();
  const stop = (): void => request.abort();
  const stall = (): void => request.abort(new ServerFailure('stalled'));
  let timer = setTimeout(stall, patience.beforeFirstByte);
  let isOver = false;
  signal.addEventListener('abort', stop);

  function onActivity(): void {
    if (isOver) return;
    clearTimeout(timer);
    timer = setTimeout(stall, assembler.isEmpty ? patience.beforeFirstByte : patience.betweenBytes);
  }

  function onChunk(chunk: JsonObject): boolean {
    if (request.signal.aborted) return true;
    const wasEmpty = assembler.isEmpty;
    reader.add(chunk);
    if (wasEmpty) onActivity();
    if (assembler.isRunaway && !assembler.finishReason) request.abort(RUNAWAY);
    return reader.isOver ?? false;
  }

  try {
    const ending = await transport(body, { api, signal: request.signal, onChunk, onActivity, onEvent });
    request.signal.throwIfAborted();
    // Either sign of the end will do: some servers give no finish reason, and some no `[DONE]`.
    if (assembler.isEmpty || (ending === 'cut' && !assembler.finishReason)) throw new ServerFailure('cut');
  } catch (error) {
    signal.throwIfAborted();
    if (request.signal.reason !== RUNAWAY) throw request.signal.aborted ? request.signal.reason : error;
  } finally {
    isOver = true;
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
  const extras = reader.extras();
  return { ...assembler.reply(), ...(Object.keys(extras).length > 0 && { extras }) };
}
