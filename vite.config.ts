import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { chunkFileNames, firstVisitChunks, workerSharesChunks } from './build/chunks.ts';
import { embeddedScripts } from './build/embedded-scripts.ts';
import { slimFonts } from './build/fonts.ts';
import { lessonTypes } from './build/lesson-types.ts';
import { closedPages, site } from './build/site.ts';
import { textBundles } from './build/text-bundles.ts';
import { ISOLATION_HEADERS } from './src/cli/static-server.ts';

export default defineConfig({
  // Relative URLs, so that the site works under any path.
  base: './',
  cacheDir: '.cache/vite',
  plugins: [
    svelte(),
    textBundles(),
    lessonTypes(),
    embeddedScripts(),
    slimFonts(),
    workerSharesChunks(),
    site(),
    closedPages(),
  ],
  worker: { format: 'es', plugins: () => [lessonTypes()], rolldownOptions: { output: { chunkFileNames } } },
  build: {
    target: 'es2023',
    manifest: true,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // The large chunks are all loaded on demand.
    chunkSizeWarningLimit: 4_000,
    rolldownOptions: {
      input: ['index.html', 'headless.html'],
      output: {
        chunkFileNames,
        codeSplitting: { groups: [{ name: firstVisitChunks(), includeDependenciesRecursively: false }] },
      },
      preserveEntrySignatures: false,
    },
  },
  server: { headers: ISOLATION_HEADERS },
});
