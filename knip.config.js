const app = {
  entry: [
    // The embedded runtime's scripts, as build/embedded-scripts.ts bundles them.
    'runtime/kernel/{supervisor,worker}/main.ts',
    'runtime/kernel/worker/{starter,shell-job,node-job}.ts',
    'runtime/programs/node/process/run.ts',
    'runtime/programs/node/compile/{typescript,lower-async}.ts',
    'runtime/programs/node/builtins/{child-process/index,threads/index,wasi/index,crypto,zlib,inspect-library,network/index}.ts',
    'runtime/programs/node/{stand-in/index,modules/source-maps,test/extras,builtins/{vm,async-hooks}/index}.ts',
    // Other programs that build/ bundles.
    'runtime/preview/frame/main.ts',
    'src/sandbox/webcontainer/helper/main.ts',
    'src/offline/service-worker.ts',
    // Public: the npm export, and what lessons import.
    'src/library/{index,browser}.ts',
    'src/cli/node.ts',
    'src/workshop/{guest/*,lesson-types}.ts',
    'test/pages/*.ts',
    'test/node-cases/record.js',
    'test/fuzz/{worker,targets/*}.ts',
  ],
  project: [
    '{src,runtime,common,build,scripts,test}/**/*.{ts,js,cjs,svelte,css}',
    '!test/{frozen,support/projects}/**',
  ],
  playwright: {
    config: ['playwright.config.ts', '{scripts/record,test/*}/playwright.config.ts'],
  },
  ignoreDependencies: [
    // Imported by the embedded runtime. Knip takes these names for Node's own modules.
    ...['buffer', 'events', 'string_decoder'],
    // build/fonts.ts reads their files by path.
    ...['@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono'],
  ],
  // Programs of the machine, for a terminal in a test, real model servers and the recording.
  ignoreBinaries: ['script', 'micromamba', 'ffmpeg'],
};

const bench = {
  entry: ['*.spec.ts', '*.config.ts', 'pages/*.{ts,js}'],
  ignoreBinaries: ['openssl'],
};

/** @type {import('knip').KnipConfig} */
export default {
  workspaces: { '.': app, bench },
  compilers: {
    css: (text) => [...text.matchAll(/@import '[^']+';/g)].map(([line]) => line.slice(1)).join('\n'),
  },
};
