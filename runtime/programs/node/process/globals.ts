import { NODE_VERSION } from '../arguments.ts';
import { Buffer } from '../builtins/buffer.ts';
import { showIterators } from '../builtins/inspect.ts';
import { readableStreamFrom } from '../builtins/stream.ts';
import { named, requireFunction } from '../errors.ts';
import type { Callback, Program } from '../program.ts';
import { awaitBrowserWork } from './browser-work.ts';
import { followTimeZone, lazily } from './process-object.ts';
import { keepCompiledModules } from './webassembly.ts';

/** Adds Node's globals to the realm, which takes them away again when the process is over. */
export function installGlobals(program: Program): void {
  const { loop, process } = program;
  const undici = (name: string): Callback => Reflect.get(program.builtin<object>('internal/fetch'), name);
  const timers = program.builtin<typeof import('node:timers')>('timers');
  const { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate } = timers;
  Object.assign(
    globalThis,
    { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate },
    {
      global: globalThis,
      queueMicrotask(callback: unknown) {
        requireFunction('callback', callback);
        queueMicrotask(() => loop.attempt(callback));
      },
      fetch: (...args: unknown[]) => undici('fetch')(...args),
    },
  );
  for (const [name, value] of Object.entries({ process, Buffer, Promise })) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  lazily(globalThis, 'console', () => program.builtin('console'), false);
  for (const name of ['Request', 'Response', 'Headers', 'FormData', 'WebSocket', 'CloseEvent'])
    lazily(globalThis, name, () => undici(name), false);
  for (const name of ['MessageChannel', 'MessagePort'])
    lazily(globalThis, name, () => program.builtin<Record<string, unknown>>('worker_threads')[name], false);
  for (const name of ['Crypto', 'CryptoKey', 'SubtleCrypto'])
    lazily(
      globalThis,
      name,
      () => program.builtin<Record<string, unknown>>('internal/webcrypto')[name],
      false,
    );
  lazily(globalThis, 'crypto', () => program.builtin('internal/webcrypto'), false);

  // A DOM library may replace the global class before anything has read `navigator`.
  const NodeNavigator = navigatorClass(program.realm.cores);
  lazily(globalThis, 'Navigator', () => NodeNavigator, false);
  lazily(globalThis, 'navigator', () => new NodeNavigator());
  // A program cannot start the collector here, which it could not tell from a run that freed nothing.
  if (program.options.flags['expose-gc']) Object.assign(globalThis, { gc() {} });

  Object.assign(ReadableStream, { from: readableStreamFrom });
  AbortSignal.timeout = (milliseconds) => {
    const controller = new AbortController();
    const reason = new DOMException('The operation was aborted due to timeout', 'TimeoutError');
    setTimeout(() => controller.abort(reason), milliseconds).unref();
    return controller.signal;
  };

  if (process.env.TZ !== undefined) followTimeZone(program);
  keepCompiledModules(program);
  awaitBrowserWork(program);
  showIterators();
}

function navigatorClass(hardwareConcurrency: number): new () => object {
  class Navigator {
    readonly [Symbol.toStringTag] = 'Navigator';
  }
  const userAgent = `Node.js/${parseInt(NODE_VERSION)}`;
  const facts = {
    hardwareConcurrency,
    language: 'en-US',
    languages: ['en-US'],
    userAgent,
    platform: 'linux',
  };
  for (const [name, value] of Object.entries(facts))
    Object.defineProperty(Navigator.prototype, name, {
      get: () => value,
      enumerable: true,
      configurable: true,
    });
  return named({ Navigator }).Navigator;
}
