import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig, mergeConfig } from 'vite';
import app from '../vite.config.ts';

const root = resolve('test/pages');
const pages = readdirSync(root).filter((name) => name.endsWith('.html'));

/** Pages that hand one layer of the product, such as a sandbox, to a browser test. They never ship. */
export default mergeConfig(
  // Merging would add the app's own pages to these.
  { ...app, build: { ...app.build, rolldownOptions: {} } },
  defineConfig({
    root,
    publicDir: resolve('public'),
    cacheDir: resolve('.cache/vite'),
    build: {
      outDir: resolve('.cache/pages'),
      emptyOutDir: true,
      rolldownOptions: { input: pages.map((name) => resolve(root, name)) },
    },
  }),
);
