import { readdirSync } from 'node:fs';
import { defineConfig } from '@playwright/test';
import { CHROMIUM_FLAGS, findChromium } from './src/cli/chromium';
import { isInSuite } from './test/suites';

export default defineConfig({
  testDir: 'test/browser',
  testIgnore: readdirSync('test/browser').filter((name) => !isInSuite(`test/browser/${name}`)),
  outputDir: '.cache/playwright',
  fullyParallel: true,
  forbidOnly: true,
  retries: 0,
  workers: 2,
  // These only end a test that hangs. On a busy machine, keeping the site for offline use alone takes 30 s.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
  use: {
    // A step that cannot be done should not hold a worker for a test's whole time.
    actionTimeout: 60_000,
    launchOptions: {
      executablePath: findChromium(),
      // Behind the proxy in test/support/network-guard.ts, a second fence: no outside name resolves.
      args: [
        ...CHROMIUM_FLAGS,
        // With no graphics card, Chromium would emulate one, at a cost in every frame.
        '--disable-gpu',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.*, EXCLUDE ::1',
      ],
    },
  },
});
