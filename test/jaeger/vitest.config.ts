import { defineConfig } from 'vitest/config';

export default defineConfig({
  cacheDir: '.cache/vite',
  test: { include: ['test/jaeger/*.test.ts'], testTimeout: 60_000 },
});
