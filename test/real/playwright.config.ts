import { defineConfig } from '@playwright/test';
import usual from '../../playwright.config';

/** Checks against real servers and a real model. They download much and take minutes, so `npm test` skips them. */
export default defineConfig(usual, {
  testDir: '.',
  outputDir: '../../.cache/playwright-real',
  globalSetup: './install.ts',
  fullyParallel: false,
  workers: 1,
  timeout: 1_500_000,
  expect: { timeout: 1_200_000 },
  use: { actionTimeout: 1_200_000 },
});
