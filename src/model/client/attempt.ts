import { ServerFailure } from '../failure';
import type { JsonObject, Reply, SendOptions, WireBody } from '../model';
import type { Assembler } from '../reply/assembler';
import type { Patience } from './retry';
import type { Transport } from '../transport';

const RUNAWAY = Symbol('runaway');

/** Sends a request once, and gives up on a server that goes silent or a model that will not stop. */
export async function attempt(
  transport: Transport,
  body: WireBody,
  assembler: Assembler,
  { signal, onEvent }: SendOptions,
  patience: Patience,
): Promise<Reply> {
  signal.throwIfAborted();
  const request = new AbortController();
  const stop = (): void => request.abort();
  const stall = (): void => request.abort(new ServerFailure('stalled'));
  let timer = setTimeout(stall, patience.beforeFirstByte);
  signal.addEventListener('abort', stop);

  function onActivity(): void {
    clearTimeout(timer);
    timer = setTimeout(stall, assembler.isEmpty ? patience.beforeFirstByte : patience.betweenBytes);
  }

  function onChunk(chunk: JsonObject): void {
    if (request.signal.aborted) return;
    assembler.add(chunk);
    if (assembler.isRunaway && !assembler.finishReason) request.abort(RUNAWAY);
  }

  try {
    const ending = await transport(body, { signal: request.signal, onChunk, onActivity, onEvent });
    request.signal.throwIfAborted();
    // Either sign of the end will do: some servers give no finish reason, and some no `[DONE]`.
    if (assembler.isEmpty || (ending === 'cut' && !assembler.finishReason)) throw new ServerFailure('cut');
  } catch (error) {
    signal.throwIfAborted();
    if (request.signal.reason !== RUNAWAY) throw request.signal.aborted ? request.signal.reason : error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  }
  return assembler.reply();
}
