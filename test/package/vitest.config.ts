import { defineConfig } from 'vitest/config';

// Outside `npm test`: installing from git installs and builds the whole project once more.
export default defineConfig({
  cacheDir: '.cache/vite',
  test: { include: ['test/package/*.test.ts'], testTimeout: 900_000 },
});
