import type { ChatCompletionParams, Wllama } from '@wllama/wllama';
import { createQueue } from '../../../common/queue';
import { messageOf } from '../../../common/errors';
import { ServerFailure } from '../failure';
import { asObject } from '../json';
import type { WireBody } from '../model';
import type { Exchange, Transport } from '../transport';
import { untilAborted } from '../waiting';
import { loadEngine } from './engine';

// Memory is the scarce thing, so all models of one worker share a single engine and take turns.
let loaded: { name: string; engine: Wllama } | undefined;
const inTurn = createQueue();

async function unload(): Promise<void> {
  await loaded?.engine.exit();
  loaded = undefined;
}

export const unloadTabModel = (): Promise<void> => inTurn(unload);

export function tabTransport(url: string, window: number): Transport {
  async function run(body: WireBody, exchange: Exchange): Promise<'done'> {
    const { signal, onActivity, onEvent } = exchange;
    signal.throwIfAborted();
    const report = (text: string): void => {
      onActivity();
      onEvent?.({ type: 'progress', text });
    };
    const name = `${window} ${url}`;
    if (loaded?.name !== name) {
      await unload();
      loaded = { name, engine: await loadEngine(url, window, signal, report) };
    }
    await complete(loaded.engine, body, exchange, report);
    return 'done';
  }
  return (body, exchange) =>
    untilAborted(
      inTurn(() => run(body, exchange)),
      exchange.signal,
    );
}

async function complete(
  engine: Wllama,
  body: WireBody,
  { signal, onChunk, onActivity }: Exchange,
  report: (text: string) => void,
): Promise<void> {
  // llama.cpp would drop the tools in silence. This is how a server says it, and leads to the text protocol.
  if (body.tools && !/\btools\b/.test(engine.getChatTemplate() ?? '')) {
    throw new ServerFailure({ status: 400, body: 'Its chat template does not support tools.' });
  }
  function onData(data: unknown): void {
    const chunk = asObject(data);
    const { processed, total } = asObject(chunk.prompt_progress);
    if (total) return report(`Reading the request: ${processed} of ${total} tokens`);
    onChunk(chunk);
    onActivity();
  }
  const request = { ...body, return_progress: true } as unknown as ChatCompletionParams;
  try {
    await engine.createChatCompletion({ ...request, stream: true, abortSignal: signal, onData });
  } catch (error) {
    if (signal.aborted || error instanceof ServerFailure) throw error;
    const hasCrashed = (error as Error).name === 'RuntimeError';
    if (hasCrashed) await unload();
    throw new ServerFailure({ status: hasCrashed ? 500 : 400, body: messageOf(error) });
  }
}
