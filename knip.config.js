/** @type {import('knip').KnipConfig} */
export default {
  entry: [
    // The embedded runtime's scripts, as build/embedded-scripts.ts bundles them.
    'src/sandbox/embedded/{supervisor,worker}/main.ts',
    'src/sandbox/embedded/worker/{starter,shell-job,node-job}.ts',
    'src/sandbox/embedded/node/process/{run.ts,next-tick.cjs}',
    'src/sandbox/embedded/node/compile/{typescript,lower-async}.ts',
    'src/sandbox/embedded/node/builtins/{child-process/index,crypto,zlib,inspect-library,network/index}.ts',
    'src/sandbox/embedded/node/stand-in/index.ts',
    // Other programs that build/ bundles.
    'src/sandbox/{preview/frame,webcontainer/helper}/main.ts',
    'src/offline/service-worker.ts',
    'src/cli/main.ts',
    // Public: the npm export, and what lessons import.
    'src/library/index.ts',
    'src/workshop/guest/*.ts',
    'test/pages/*.ts',
    'test/fuzz/{worker,targets/*}.ts',
    'test/node-cases/record.js',
    'bench/cli.js',
  ],
  project: [
    '{src,build,scripts,test,bench}/**/*.{ts,js,cjs,svelte,css}',
    '!test/{frozen,support/projects}/**',
  ],
  playwright: {
    config: ['playwright.config.ts', '{bench/*,scripts/screenshot,test/real,test/soak}/playwright.config.ts'],
  },
};
