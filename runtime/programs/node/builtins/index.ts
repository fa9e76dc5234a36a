import { StringDecoder } from 'string_decoder';
import punycode from 'unenv/node/punycode';
import querystring from 'unenv/node/querystring';
import { codedError, named } from '../errors.ts';
import type { Loader } from '../modules/loader.ts';
import type { Program } from '../program.ts';
import { createTestModule } from '../test/index.ts';
import { createAssert } from './assert/index.ts';
import { createBuffer } from './buffer.ts';
import { createConsole } from './console.ts';
import { createEvents } from './events.ts';
import { createFs } from './fs/index.ts';
import { constants as fsConstants } from './fs/values.ts';
import { createOs, osConstants } from './os.ts';
import { PARTIAL_MODULES } from './partial.ts';
import { createPath } from './path.ts';
import { consumers, streams, webStreams } from './stream.ts';
import { createTimers } from './timers.ts';
import { createTty } from './tty.ts';
import { types } from './types.ts';
import { createUrl } from './url.ts';
import { createUtil } from './util.ts';

type Factory = (program: Program, loader: Loader) => unknown;

const member =
  (module: string, name: string): Factory =>
  (program) =>
    program.builtin<Record<string, unknown>>(module)[name];

/** A module that few programs need, whose code is a chunk of its own. */
const chunk =
  (name: string): Factory =>
  (program, loader) =>
    program.instance.require<{ create: Factory }>(name).create(program, loader);

const BUILTINS: Record<string, Factory> = {
  ...PARTIAL_MODULES,
  ...Object.fromEntries(
    ['agent', 'client', 'incoming', 'outgoing', 'server'].map((part) => [
      `_http_${part}`,
      member('internal/network', 'http'),
    ]),
  ),
  _http_common: member('internal/network', 'httpCommon'),
  _stream_duplex: member('stream', 'Duplex'),
  _stream_passthrough: member('stream', 'PassThrough'),
  _stream_readable: member('stream', 'Readable'),
  _stream_transform: member('stream', 'Transform'),
  _stream_writable: member('stream', 'Writable'),
  assert: createAssert,
  'assert/strict': member('assert', 'strict'),
  async_hooks: chunk('async_hooks'),
  buffer: createBuffer,
  child_process: chunk('child_process'),
  console: createConsole,
  constants: () => ({ ...fsConstants, ...osConstants.errno, ...osConstants.signals }),
  crypto: chunk('crypto'),
  diagnostics_channel: member('internal/extras', 'diagnosticsChannel'),
  dns: member('internal/network', 'dns'),
  'dns/promises': member('dns', 'promises'),
  events: createEvents,
  fs: createFs,
  'fs/promises': member('fs', 'promises'),
  http: member('internal/network', 'http'),
  http2: member('internal/extras', 'http2'),
  https: member('internal/network', 'https'),
  module: (_, loader) => loader.commonJs.Module,
  net: member('internal/network', 'net'),
  os: createOs,
  path: createPath,
  'path/posix': member('path', 'posix'),
  'path/win32': member('path', 'win32'),
  perf_hooks: member('internal/extras', 'perfHooks'),
  process: (program) => program.process,
  punycode: () => punycode,
  querystring: () => querystring,
  readline: member('internal/extras', 'readline'),
  'readline/promises': member('readline', 'promises'),
  sqlite: member('internal/sqlite', 'module'),
  stream: () => streams,
  'stream/consumers': () => consumers,
  'stream/promises': member('stream', 'promises'),
  'stream/web': webStreams,
  string_decoder: () => named({ StringDecoder }),
  sys: (program) => program.builtin('util'),
  test: createTestModule,
  // A copy, so that mocking it leaves the runtime's own timers alone.
  timers: (program) => ({ ...program.builtin<object>('internal/timers') }),
  'timers/promises': member('timers', 'promises'),
  tls: member('internal/network', 'tls'),
  tty: createTty,
  url: (program) => createUrl(() => program.cwd),
  util: createUtil,
  'util/types': () => types,
  v8: member('internal/extras', 'v8'),
  vm: chunk('vm'),
  wasi: chunk('wasi'),
  worker_threads: member('internal/threads', 'module'),
  zlib: chunk('zlib'),
  'internal/brotli': chunk('brotli'),
  'internal/extras': chunk('extras'),
  'internal/fetch': chunk('fetch'),
  'internal/native': chunk('native'),
  'internal/keys': chunk('keys'),
  'internal/network': chunk('network'),
  'internal/source-maps': chunk('source-maps'),
  'internal/sqlite': chunk('sqlite'),
  'internal/stand-in': chunk('stand-in'),
  'internal/test-extras': chunk('test-extras'),
  'internal/threads': chunk('threads'),
  'internal/time-zone': chunk('time-zone'),
  'internal/timers': createTimers,
  'internal/webcrypto': member('crypto', 'webcrypto'),
};

export const BUILTIN_NAMES = Object.keys(BUILTINS).filter((name) => !name.startsWith('internal/'));

/** Each built-in module is made when a program first asks for it. */
export function builtinsOf(program: Program, loader: Loader): Program['builtin'] {
  const made = new Map<string, unknown>();
  return <Exports>(name: string) => {
    if (!Object.hasOwn(BUILTINS, name)) {
      throw codedError(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: node:${name}`);
    }
    if (!made.has(name)) made.set(name, BUILTINS[name]?.(program, loader));
    return made.get(name) as Exports;
  };
}
