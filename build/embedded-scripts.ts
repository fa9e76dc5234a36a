import { readFile, stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { build, transform, type BuildOptions, type Plugin as BuildPlugin } from 'esbuild';
import { minifySync, type Plugin } from 'vite';
import { FIRST_SCRIPTS, withImports } from '../runtime/kernel/script-graph.ts';
import { embeddedLibraries } from './embedded-libraries.ts';
import { pythonArchive, pythonLibrary } from './python.ts';

const INDEX = 'virtual:embedded-scripts';
const SOURCE = resolve(import.meta.dirname, '../runtime');

/** Scripts that a worker starts from. Each stands alone. */
export const STARTERS = { supervisor: 'kernel/supervisor/main.ts', starter: 'kernel/worker/starter.ts' };

/** Chunks that are asked for by name. The rest are shared code, and the targets of `import()`. */
export const NAMED_CHUNKS = {
  worker: 'kernel/worker/main.ts',
  process: 'programs/node/process/run.ts',
  shell: 'kernel/worker/shell-job.ts',
  engine: 'kernel/worker/node-job.ts',
  python: 'programs/python/job.ts',
  typescript: 'programs/node/compile/typescript.ts',
  'lower-async': 'programs/node/compile/lower-async.ts',
  child_process: 'programs/node/builtins/child-process/index.ts',
  threads: 'programs/node/builtins/threads/index.ts',
  wasi: 'programs/node/builtins/wasi/index.ts',
  crypto: 'programs/node/builtins/crypto/index.ts',
  keys: 'programs/node/builtins/crypto/keys.ts',
  extras: 'programs/node/builtins/extras/index.ts',
  fetch: 'programs/node/builtins/network/fetch.ts',
  zlib: 'programs/node/builtins/zlib/index.ts',
  brotli: 'programs/node/builtins/zlib/brotli.ts',
  sqlite: 'programs/node/builtins/sqlite/index.ts',
  vm: 'programs/node/builtins/vm/index.ts',
  async_hooks: 'programs/node/builtins/async-hooks/index.ts',
  'source-maps': 'programs/node/modules/source-maps.ts',
  'time-zone': 'programs/node/process/time-zone.ts',
  'test-extras': 'programs/node/test/extras.ts',
  'stand-in': 'programs/node/stand-in/index.ts',
  native: 'programs/node/native/packages.ts',
  network: 'programs/node/builtins/network/index.ts',
  // Never asked for. As an entry, it keeps this library out of the chunk that each process runs afresh.
  inspect: 'programs/node/builtins/inspect-library.ts',
};

/** Code that keeps nothing of a process and is slow to start, so that one running copy serves them all. */
const STATELESS = /node_modules\/(acorn|cjs-module-lexer|node-inspect-extracted)/;

const COMMON: BuildOptions = {
  absWorkingDir: SOURCE,
  outdir: 'out',
  bundle: true,
  write: false,
  minify: true,
  platform: 'browser',
  target: 'es2023',
  legalComments: 'none',
  metafile: true,
};

const libraryFixes: BuildPlugin = {
  name: 'library-fixes',
  setup(bundler) {
    // readable-stream asks for the `process` package, whose `nextTick` knows nothing of our event loop.
    bundler.onResolve({ filter: /^process\/$/ }, () => ({
      path: resolve(SOURCE, 'programs/node/process/next-tick.cjs'),
    }));
    // inspect reads the prototypes of an empty async generator, which therefore has to stay one.
    bundler.onLoad({ filter: /node-inspect-extracted.dist/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replaceAll('async function*(){}', '(0,eval)("($&)")'),
    }));
  },
};

interface Script {
  code: string;
  imports: string[];
  shared: boolean;
}

/**
 * The sandboxed frame can fetch nothing and starts only classic workers, so its code reaches it as text.
 * This serves that text as modules which the page imports on demand.
 */
export function embeddedScripts(): Plugin {
  let bundled: Promise<Map<string, Script>> | undefined;
  return {
    name: 'embedded-scripts',
    resolveId: (id) => (id.startsWith(INDEX) ? `\0${id}` : undefined),
    async load(id) {
      if (!id.startsWith(`\0${INDEX}`)) return undefined;
      const scripts = await (bundled ??= bundleScripts());
      const packOf = packsOf(scripts);
      const wanted = id.split('/sandbox-')[1];
      if (wanted) {
        const packed = [...scripts].flatMap(([name, { code }]) =>
          packOf(name) === wanted ? [[name, code]] : [],
        );
        return `export default ${JSON.stringify(Object.fromEntries(packed))};`;
      }
      const entries = [...scripts].map(([name, { imports, shared }]) => {
        const load = `import('${INDEX}/sandbox-${packOf(name)}').then((pack) => pack.default['${name}'])`;
        return `'${name}': { imports: ${JSON.stringify(imports)}, shared: ${shared}, load: () => ${load} }`;
      });
      const archive = await pythonArchive();
      return `import url from ${JSON.stringify(`${archive}?url&no-inline`)};
        export const python = { url, bytes: ${(await stat(archive)).size} };
        export default { ${entries.join(',\n')} };`;
    },
    handleHotUpdate({ file, server }) {
      if (file.startsWith(SOURCE)) void server.restart();
    },
  };
}

/** Names the download that a script comes in. One that a first run does not need comes alone. */
function packsOf(scripts: Map<string, Script>): (name: string) => string {
  const graph = Object.fromEntries(scripts);
  const packs = Object.entries(FIRST_SCRIPTS).map(([pack, names]) => ({
    pack,
    names: withImports(graph, names),
  }));
  return (name) => packs.find(({ names }) => names.includes(name))?.pack ?? name;
}

async function bundleScripts(): Promise<Map<string, Script>> {
  const [starters, chunks] = await Promise.all([bundleStarters(), bundleChunks()]);
  return new Map([...starters, ...chunks]);
}

async function bundleStarters(): Promise<[string, Script][]> {
  const { outputFiles = [] } = await build({ ...COMMON, entryPoints: STARTERS, format: 'iife' });
  return outputFiles.map(({ path, text }) => [
    basename(path, '.js'),
    { code: shrunk(text), imports: [], shared: false },
  ]);
}

async function bundleChunks(): Promise<[string, Script][]> {
  const { outputFiles = [], metafile } = await build({
    ...COMMON,
    entryPoints: NAMED_CHUNKS,
    format: 'esm',
    splitting: true,
    // Without native async, a chunk runs on whichever Promise it is given: see node/blocking/world.ts.
    supported: { 'async-await': false, 'async-generator': false, 'for-await': false },
    plugins: [...embeddedLibraries, pythonLibrary, libraryFixes],
    alias: {
      'node:path': 'path-browserify',
      'node:querystring': 'unenv/node/querystring',
    },
  });
  return Promise.all(
    outputFiles.map(async ({ path, text }): Promise<[string, Script]> => {
      const output = metafile?.outputs[`out/${basename(path)}`];
      const inputs = Object.keys(output?.inputs ?? {});
      const shared =
        inputs.some((input) => STATELESS.test(input)) &&
        inputs.every((input) => STATELESS.test(input) || /compile\/|inspect-library/.test(input));
      const imports = (output?.imports ?? [])
        .filter(({ kind, external }) => kind === 'import-statement' && !external)
        .map((imported) => basename(imported.path, '.js'));
      return [basename(path, '.js'), { code: await toChunk(text), imports, shared }];
    }),
  );
}

/** The body of a function of `module`, `require` and `importChunk`, as worker/chunks.ts runs it. */
async function toChunk(esm: string): Promise<string> {
  const { code } = await transform(esm, { format: 'cjs', minify: true, target: 'es2023' });
  const chunk = code
    .replace(/\bimport\("\.\/([\w.-]+)\.js"\)/g, 'importChunk("$1")')
    .replace(/\brequire\("\.\/([\w.-]+)\.js"\)/g, 'require("$1")');
  return shrunk(chunk);
}

/** Vite's minifier finds a twentieth more than esbuild's, but never sees this code, which is text to it. */
function shrunk(script: string): string {
  const { code, errors } = minifySync('script.cjs', script, {
    compress: { target: 'es2023' },
    mangle: { toplevel: true },
  });
  if (errors[0]) throw new Error(errors[0].message);
  return code;
}
