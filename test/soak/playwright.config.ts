import { defineConfig } from '@playwright/test';
import usual from '../../playwright.config';

/** The soak takes minutes, so `npm test` skips it. It has no time limit, and fails when the run stands still. */
export default defineConfig(usual, {
  testDir: '.',
  outputDir: '../../.cache/playwright-soak',
  workers: 1,
  timeout: 0,
});
