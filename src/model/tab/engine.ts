import compatWasm from '@wllama/wllama-compat/wasm/wllama.wasm?url';
import compatWorker from '@wllama/wllama-compat/wasm/wllama.js?url';
import { CacheManager, Wllama } from '@wllama/wllama';
import wasm from '@wllama/wllama/esm/wasm/wllama.wasm?url';
import { messageOf } from '../../../common/errors';
import { ModelError } from '../model';
import { untilAborted } from '../waiting';
import { fileName, modelFiles } from './files';

// wllama insists on a cache, though it is only ever handed files.
const NO_CACHE = new CacheManager([
  {
    isSupported: () => true,
    read: async () => null,
    write: async () => {},
    getSize: async () => -1,
    list: async () => [],
    delete: async () => {},
  },
]);

const absolute = (url: string): string => new URL(url, location.href).href;

/** llama.cpp, compiled to WebAssembly, with this model loaded. It runs in a worker of its own. */
export async function loadEngine(
  url: string,
  window: number,
  signal: AbortSignal,
  report: (text: string) => void,
): Promise<Wllama> {
  const files = await modelFiles(url, signal, report);
  report(`Loading ${fileName(url)}`);
  const errors: string[] = [];
  const ignore = (): void => {};
  const logger = {
    debug: ignore,
    log: ignore,
    warn: ignore,
    error: (line: unknown) => errors.push(String(line)),
  };
  const engine = new Wllama({ default: absolute(wasm) }, { cacheManager: NO_CACHE, logger });
  // By default, an older Safari would fetch these from a CDN.
  engine.setCompat({ wasm: absolute(compatWasm), worker: absolute(compatWorker) });
  try {
    // Small batches, because Stop takes effect only between two of them.
    const settings = { n_ctx: window, n_parallel: 1, n_batch: 128, jinja: true, ctx_shift: false };
    await untilAborted(engine.loadModel(files, settings), signal);
    if (!engine.getLoadedContextInfo().n_vocab)
      throw new Error('it is damaged, or of a kind that llama.cpp lacks');
    return engine;
  } catch (error) {
    await engine.exit();
    signal.throwIfAborted();
    throw new ModelError(
      'unknown-model',
      `Could not load ${fileName(url)}: ${errors[0]?.trim().slice(0, 300) ?? messageOf(error)}`,
      'Check that the file is complete. If memory is short, choose a smaller model or context window.',
    );
  }
}
