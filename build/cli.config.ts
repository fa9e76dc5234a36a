import { defineConfig } from 'vite';

export default defineConfig({
  publicDir: false,
  // Only the package's `dependencies` are there when it is installed.
  ssr: { noExternal: ['uqr'] },
  build: {
    ssr: 'src/cli/main.ts',
    outDir: 'lib/cli',
    target: 'node20',
    // Beside main.js, so that every part is as far from the package's root as its source is.
    rolldownOptions: { output: { chunkFileNames: '[name]-[hash].js' } },
  },
});
