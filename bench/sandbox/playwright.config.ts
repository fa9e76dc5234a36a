import base from '../../playwright.config';

// npx vite build -c build/test-pages.config.ts && npx playwright test -c bench/sandbox
export default {
  ...base,
  testDir: '.',
  outputDir: '../../.cache/bench-sandbox',
  workers: 1,
  timeout: 900_000,
};
