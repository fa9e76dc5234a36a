import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { transformSync, type Plugin } from 'esbuild';
import { unzipSync, zipSync } from 'fflate';

const LIBRARY = resolve(import.meta.dirname, '../runtime/programs/python/library');
const PYODIDE = dirname(createRequire(import.meta.url).resolve('pyodide/package.json'));
/** Folders, and Pyodide's bridge to JavaScript, which the sandbox has no use for. */
const LEFT_OUT = /\/$|^_?pyodide\//;

/**
 * Packs the interpreter, its linker and the standard library into one file, and returns its path. It is gzipped here
 * because many hosts send WebAssembly as it is.
 */
export function pythonArchive(): string {
  const read = (name: string): Buffer => readFileSync(join(PYODIDE, name));
  const { version } = JSON.parse(read('package.json').toString()) as { version: string };
  const path = resolve(import.meta.dirname, `../.cache/pyodide-${version}/python.bin`);
  if (existsSync(path)) return path;

  const { code } = transformSync(read('pyodide.asm.mjs'), {
    format: 'iife',
    globalName: 'emscripten',
    minifyWhitespace: true,
    define: { 'import.meta.url': '""', 'globalThis.process': 'undefined' },
    logLevel: 'error',
  });
  const files = {
    'python.wasm': read('pyodide.asm.wasm'),
    'python.js': Buffer.from(code),
    ...unzipSync(read('python_stdlib.zip'), { filter: ({ name }) => !LEFT_OUT.test(name) }),
  };
  mkdirSync(dirname(path), { recursive: true });
  // A fixed time keeps the file's hash, so that a visitor's copy outlasts a new version of the site.
  writeFileSync(`${path}.${process.pid}`, gzipSync(zipSync(files, { level: 0, mtime: '2000-01-01T00:00' })));
  renameSync(`${path}.${process.pid}`, path);
  return path;
}

/** Serves `virtual:python-library`. */
export const pythonLibrary: Plugin = {
  name: 'python-library',
  setup(bundler) {
    bundler.onResolve({ filter: /^virtual:python-library$/ }, ({ path }) => ({ path, namespace: 'python' }));
    bundler.onLoad({ filter: /./, namespace: 'python' }, () => {
      const sources = readdirSync(LIBRARY, { recursive: true, encoding: 'utf8' })
        .filter((path) => path.endsWith('.py'))
        .sort()
        .map((path) => [path.replaceAll('\\', '/'), readFileSync(join(LIBRARY, path), 'utf8')]);
      return { contents: `export default ${JSON.stringify(Object.fromEntries(sources))};` };
    });
  },
};
