import type { Program } from '../program.ts';

/** A smaller module compiles in no time. */
const MIN_KEPT_BYTES = 256 * 1024;
const MAX_KEPT = 8;

/** A worker holds on to large modules, so that a bundler's next run starts with the code that this one optimized. */
export function keepCompiledModules({ compiledModules: kept }: Program): void {
  const { Module, compile, instantiate } = WebAssembly;

  function keep(key: string | undefined, module: WebAssembly.Module): WebAssembly.Module {
    if (key === undefined) return module;
    kept.delete(key);
    kept.set(key, module);
    for (const oldest of kept.keys()) if (kept.size > MAX_KEPT) kept.delete(oldest);
    return module;
  }

  async function compileOnce(...args: Parameters<typeof compile>): Promise<WebAssembly.Module> {
    const key = keyOf(args);
    return keep(key, kept.get(key ?? '') ?? (await compile(...args)));
  }

  Object.assign(WebAssembly, {
    Module: new Proxy(Module, {
      construct(_, args: ConstructorParameters<typeof Module>) {
        const key = keyOf(args);
        return keep(key, kept.get(key ?? '') ?? new Module(...args));
      },
    }),
    compile: compileOnce,
    async instantiate(source: BufferSource, ...rest: [WebAssembly.Imports?]) {
      if (source instanceof Module || rest.length > 1) return instantiate(source, ...rest);
      const module = await compileOnce(source);
      return { module, instance: await instantiate(module, ...rest) };
    },
  });
}

/** The size and a 64-bit hash, for a large module with no compile options. */
function keyOf([source, options]: unknown[]): string | undefined {
  const view = source instanceof ArrayBuffer ? new DataView(source) : source;
  if (options || !ArrayBuffer.isView(view) || view.byteLength < MIN_KEPT_BYTES) return undefined;
  const data = new DataView(view.buffer, view.byteOffset, view.byteLength);
  const last = data.byteLength - 4;
  let [low, high] = [0, 0];
  for (let at = 0; at < data.byteLength; at += 4) {
    low = Math.imul(low ^ data.getInt32(Math.min(at, last), true), 0x01000193);
    high = Math.imul((high << 5) ^ (high >>> 27) ^ low, 0x5bd1e995);
  }
  return `${data.byteLength} ${low} ${high}`;
}
