import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig, mergeConfig, type UserConfig } from 'vite';
import app from '../vite.config.ts';

/** Pages that hand one layer of the product, such as a sandbox, to a test or a benchmark. They never ship. */
export function pagesConfig(folder: string, outDir: string): UserConfig {
  const root = resolve(folder);
  const pages = readdirSync(root).filter((name) => name.endsWith('.html'));
  return mergeConfig(
    // Merging would add the app's own pages to these.
    { ...app, build: { ...app.build, rolldownOptions: {} } },
    defineConfig({
      root,
      publicDir: resolve('public'),
      cacheDir: resolve('.cache/vite'),
      build: {
        outDir: resolve(outDir),
        emptyOutDir: true,
        rolldownOptions: { input: pages.map((name) => resolve(root, name)) },
      },
    }),
  );
}

export default pagesConfig('test/pages', '.cache/pages');
