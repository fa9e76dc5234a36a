import base from '../../playwright.config';

export default {
  ...base,
  testDir: '.',
  outputDir: '../../.cache/bench-interface',
  workers: 1,
  timeout: 600_000,
};
