import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { transformSync, type Plugin } from 'esbuild';
import { unzipSync, zipSync } from 'fflate';
import { INSTALLED_AT, STANDARD_LIBRARY } from '../runtime/programs/python/layout.ts';

const LIBRARY = resolve(import.meta.dirname, '../runtime/programs/python/library');
const PYODIDE = dirname(createRequire(import.meta.url).resolve('pyodide/package.json'));
/** Folders, and Pyodide's bridge to JavaScript, which the sandbox has no use for. */
const LEFT_OUT = /\/$|^_?pyodide\//;

/**
 * These, and all that they import, come with their bytecode. Compiling them would add seconds to a first test run.
 * The bytecode of the whole library would add half again to the download.
 */
const PRECOMPILED = `argparse asyncio concurrent.futures.thread csv dataclasses datetime decimal email.parser http.server
  importlib.metadata json pdb platform pprint random runpy sqlite3 tempfile tomllib unittest.mock urllib.request uuid
  xml.etree.ElementTree`;

const COMPILE = `
import importlib._bootstrap_external as bytecode, sys, zipfile
for name in """${PRECOMPILED}""".split(): __import__(name)
library = zipfile.ZipFile(next(path for path in sys.path if path.endswith(".zip")))
compiled = {}
for path in sorted(library.namelist()):
    if path.endswith(".py") and path[:-3].replace("/", ".").removesuffix(".__init__") in sys.modules:
        source = library.read(path)
        code = compile(source, "${STANDARD_LIBRARY}/" + path, "exec", dont_inherit=True)
        compiled[path[:-3] + ".cpython-314.pyc"] = bytecode._code_to_timestamp_pyc(code, ${INSTALLED_AT / 1000}, len(source))
compiled`;

const read = (name: string): Buffer => readFileSync(join(PYODIDE, name));

/**
 * Packs the interpreter, its linker and the standard library into one file, and returns its path. It is gzipped here
 * because many hosts send WebAssembly as it is.
 */
export async function pythonArchive(): Promise<string> {
  const recipe = createHash('sha256').update(read('package.json')).update(COMPILE).digest('hex').slice(0, 8);
  const path = resolve(import.meta.dirname, `../.cache/pyodide-${recipe}/python.bin`);
  if (existsSync(path)) return path;

  const { code } = transformSync(read('pyodide.asm.mjs'), {
    format: 'iife',
    globalName: 'emscripten',
    minifyWhitespace: true,
    define: { 'import.meta.url': '""', 'globalThis.process': 'undefined' },
    logLevel: 'error',
  });
  const library = Object.entries({ ...unzipSync(read('python_stdlib.zip')), ...(await precompile()) });
  const files = {
    'python.wasm': read('pyodide.asm.wasm'),
    'python.js': Buffer.from(code),
    ...Object.fromEntries(library.filter(([name]) => !LEFT_OUT.test(name))),
  };
  mkdirSync(dirname(path), { recursive: true });
  // A fixed time keeps the file's hash, so that a visitor's copy outlasts a new version of the site.
  writeFileSync(`${path}.${process.pid}`, gzipSync(zipSync(files, { level: 0, mtime: '2000-01-01T00:00' })));
  renameSync(`${path}.${process.pid}`, path);
  return path;
}

async function precompile(): Promise<Record<string, Uint8Array>> {
  const { loadPyodide } = await import('pyodide');
  const python = await loadPyodide({ indexURL: PYODIDE, env: { PYTHONHASHSEED: '0' } });
  return python.runPython(COMPILE).toJs({ dict_converter: Object.fromEntries });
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
