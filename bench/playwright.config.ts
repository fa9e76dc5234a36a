import base from '../playwright.config';

export default {
  ...base,
  testDir: '.',
  outputDir: '../.cache/bench-results',
  workers: 1,
  timeout: 900_000,
  reporter: [['list'], ['./support/table.ts']],
};
