import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, type Plugin } from 'esbuild';

/** The names that undici takes from the process that it serves, where it would find the worker's own. */
const SCOPE =
  'require, process, Buffer, performance, setTimeout, clearTimeout, setInterval, clearInterval, setImmediate';

/** What Node itself takes from undici, without its other ways to make a request. */
const ENTRY = `
  const { fetch } = require('undici-7/lib/web/fetch');
  const { CloseEvent, ErrorEvent, MessageEvent } = require('undici-7/lib/web/websocket/events');
  module.exports = {
    fetch, CloseEvent, ErrorEvent, MessageEvent,
    FormData: require('undici-7/lib/web/fetch/formdata').FormData,
    Headers: require('undici-7/lib/web/fetch/headers').Headers,
    Request: require('undici-7/lib/web/fetch/request').Request,
    Response: require('undici-7/lib/web/fetch/response').Response,
    WebSocket: require('undici-7/lib/web/websocket/websocket').WebSocket,
  };
  Object.assign(require('undici-7/lib/dispatcher/dispatcher').prototype, require('undici-7/lib/api'));`;

/** Serves `virtual:undici`: a function that runs undici on the built-in modules of one process. */
const undici: Plugin = {
  name: 'undici',
  setup(bundler) {
    bundler.onResolve({ filter: /^virtual:undici$/ }, ({ path }) => ({ path, namespace: 'undici' }));
    bundler.onLoad({ filter: /./, namespace: 'undici' }, async () => {
      const { outputFiles } = await build({
        stdin: { contents: ENTRY, resolveDir: bundler.initialOptions.absWorkingDir },
        bundle: true,
        write: false,
        platform: 'node',
        keepNames: true,
      });
      const body = outputFiles[0]?.text;
      return {
        contents: `export default ({ ${SCOPE} }) => { const module = {}; ${body}; return module.exports; };`,
      };
    });
  },
};

/** A .wasm file becomes text that builtins/packed-wasm.ts compiles. */
const webAssembly: Plugin = {
  name: 'web-assembly',
  setup(bundler) {
    bundler.onResolve({ filter: /^brotli-wasm\// }, ({ path }) => ({
      path: resolve(bundler.initialOptions.absWorkingDir ?? '', '../node_modules', path),
    }));
    bundler.onLoad({ filter: /\.wasm$/ }, async ({ path }) => ({
      contents: gzipSync(await readFile(path), { level: 9 }),
      loader: 'base64',
    }));
    // `zlib.brotliCompressSync` cannot wait, and this library starts only through promises.
    bundler.onLoad({ filter: /brotli_wasm\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8'))
        .replace('async function init(', 'function init(')
        .replace(/if \(typeof input === '(undefined|string)'[^}]*\}/g, '')
        .replace(
          'await load(await input, imports)',
          '{ instance: new WebAssembly.Instance(input, imports) }',
        ),
    }));
  },
};

/** Libraries that Node's built-in modules are made of, and that cannot be bundled as they are. */
export const embeddedLibraries = [undici, webAssembly];
