import type { KnipConfig } from 'knip';
import { NAMED_CHUNKS, STARTERS } from './build/embedded-scripts.ts';

const app = {
  entry: [
    ...Object.values({ ...STARTERS, ...NAMED_CHUNKS }).map((path) => `runtime/${path}`),
    // Other programs that build/ bundles.
    'runtime/preview/{frame/main,frame/hosted,driver/main,driver/camera}.ts',
    'src/sandbox/webcontainer/helper/main.ts',
    'src/offline/service-worker.ts',
    // Public: the npm export, and what lessons import.
    'src/library/{index,browser}.ts',
    'src/workshop/guest/*.ts',
    'test/pages/*.ts',
    'test/{node,python}-cases/record.js',
    'test/fuzz/{worker,targets/*}.ts',
  ],
  project: [
    '{src,runtime,common,build,scripts,test}/**/*.{ts,js,cjs,svelte,css}',
    '!test/{frozen,support/projects}/**',
  ],
  // Projects of their own, with their own packages.
  ignore: ['starters/**'],
  playwright: {
    config: ['playwright.config.ts', '{scripts/record,test/*}/playwright.config.ts'],
  },
  ignoreDependencies: [
    // Imported by the embedded runtime. Knip takes these names for Node's own modules.
    ...['buffer', 'events', 'string_decoder'],
    // build/embedded-libraries.ts bundles parts of it.
    'undici-7',
    // build/fonts.ts reads their files by path.
    ...['@fontsource-variable/inter', '@fontsource-variable/jetbrains-mono'],
  ],
  // A test's page imports the built library from its server.
  ignoreUnresolved: [/^\/lib\//],
  // Programs of the machine, for a terminal in a test, real model servers and the recording.
  ignoreBinaries: ['script', 'micromamba', 'ffmpeg'],
};

const bench = {
  entry: ['*.spec.ts', '*.config.ts', 'pages/*.{ts,js}'],
  ignoreBinaries: ['openssl'],
};

export default {
  workspaces: { '.': app, bench },
  compilers: {
    css: (text) => [...text.matchAll(/@import '[^']+';/g)].map(([line]) => line.slice(1)).join('\n'),
  },
} satisfies KnipConfig;
