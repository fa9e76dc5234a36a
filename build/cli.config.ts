import { defineConfig } from 'vite';
import manifest from '../package.json' with { type: 'json' };

export default defineConfig({
  publicDir: false,
  // Only the package's `dependencies` are there when it is installed.
  ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
  build: {
    ssr: true,
    outDir: 'lib/cli',
    target: 'node20',
    // Beside main.js, so that every part is as far from the package's root as its source is.
    rolldownOptions: {
      input: ['src/cli/main.ts', 'src/cli/node.ts'],
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
});
