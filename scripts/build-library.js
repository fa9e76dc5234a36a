// Builds what `import … from 'tabwright'` gives: lib/harness/index.js. Also the types of all three exports.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import ts from 'typescript';
import { fail, ROOT } from './setup.js';

const ENTRY = join(ROOT, 'src/library/index.ts');
const OUT = join(ROOT, 'lib/harness');

/** A model inside the tab needs a browser and Vite's assets, and the library offers no way to choose one. */
const withoutTabModel = {
  name: 'without-tab-model',
  setup: (plugin) =>
    plugin.onResolve({ filter: /^\.\/tab\// }, ({ kind }) =>
      kind === 'dynamic-import' ? { external: true } : undefined,
    ),
};

rmSync(OUT, { recursive: true, force: true });
await build({
  entryPoints: [ENTRY],
  outdir: OUT,
  bundle: true,
  splitting: true,
  format: 'esm',
  target: 'es2023',
  external: ['zod'],
  plugins: [withoutTabModel],
});

const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ROOT);
const program = ts.createProgram(
  [ENTRY, join(ROOT, 'src/cli/node.ts'), join(ROOT, 'src/library/browser.ts')],
  {
    ...options,
    noEmit: false,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    types: [],
    rootDir: ROOT,
    outDir: join(OUT, 'types'),
  },
);
const { emitSkipped, diagnostics } = program.emit(undefined, (file, text) => {
  // Node's own module resolution wants whole file names.
  const whole = text.replace(/(?<=(?:from |import\()["'])\.\.?\/[^"']*(?=["'])/g, (path) => {
    const source = join(dirname(file).replace(join(OUT, 'types'), ROOT), path);
    return ts.sys.directoryExists(source) && !ts.sys.fileExists(`${source}.ts`)
      ? `${path}/index.js`
      : `${path.replace(/\.ts$/, '')}.js`;
  });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, whole);
});
if (emitSkipped)
  fail(diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n')).join('\n'));
