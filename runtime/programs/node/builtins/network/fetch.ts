/** `fetch`, its classes and `WebSocket` are undici's, as in Node. The browser's drop cookies and know no sockets. */
import loadUndici from 'virtual:undici';
import type { Program } from '../../program.ts';
import { Buffer } from '../buffer.ts';

export function create(program: Program): object {
  // undici sees web streams as the network chunk shows them.
  program.builtin('internal/network');
  const timers = program.builtin<typeof import('node:timers')>('internal/timers');
  // What undici only asks whether it has, or needs for one kind of answer, is loaded when it gets there.
  const require = (name: string): unknown =>
    name === 'node:worker_threads'
      ? { markAsUncloneable() {} }
      : /crypto|zlib/.test(name)
        ? new Proxy(
            {},
            { get: (_, key) => Reflect.get(program.builtin<object>(name.slice('node:'.length)), key) },
          )
        : program.builtin(name.slice('node:'.length));
  const undici = loadUndici({
    ...timers,
    require,
    Buffer,
    process: program.process,
    performance: globalThis.performance,
  });

  // The browser's own two take only the browser's Response.
  const bytesOf = async (source: Response | Promise<Response>): Promise<ArrayBuffer> =>
    (await source).arrayBuffer();
  Object.assign(WebAssembly, {
    compileStreaming: async (source: Response) => WebAssembly.compile(await bytesOf(source)),
    instantiateStreaming: async (source: Response, imports?: WebAssembly.Imports) =>
      WebAssembly.instantiate(await bytesOf(source), imports),
  });
  return undici;
}
