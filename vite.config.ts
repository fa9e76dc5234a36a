import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { embeddedScripts } from './build/embedded-scripts.ts';
import { site } from './build/site.ts';
import { textBundles } from './build/text-bundles.ts';
import { ISOLATION_HEADERS } from './src/cli/static-server.ts';

const ENTRY_CODE = /\.html|src.(main\.ts|headless|cli)/;

export default defineConfig({
  // Relative URLs, so that the site works under any path.
  base: './',
  cacheDir: '.cache/vite',
  plugins: [svelte(), textBundles(), embeddedScripts(), site()],
  worker: { format: 'es' },
  build: {
    target: 'es2023',
    manifest: true,
    reportCompressedSize: false,
    // The large chunks are all loaded on demand.
    chunkSizeWarningLimit: 4_000,
    rolldownOptions: {
      input: ['index.html', 'headless.html'],
      // What the home page needs comes as one file. As forty, it compresses far worse.
      output: {
        codeSplitting: { groups: [{ name: 'home', tags: ['$initial'], test: (id) => !ENTRY_CODE.test(id) }] },
      },
    },
  },
  server: { headers: ISOLATION_HEADERS },
});
