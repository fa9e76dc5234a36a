import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { CHROMIUM_FLAGS, findChromium } from './chromium';

const GET_ONE =
  'Install Chromium or Chrome, set CHROME_PATH to one, or run `npx playwright-core install chromium`.';

let scratch: string | undefined;

/** A browser that can reach only this process, which makes its requests for it. */
export async function launchChromium(): Promise<Browser> {
  // `import` would first scan all of this large CommonJS package for its exports.
  const { chromium } = createRequire(import.meta.url)('playwright-core') as typeof import('playwright-core');
  const executablePath = findChromium();
  if (executablePath && !existsSync(executablePath)) {
    throw new Error(`CHROME_PATH is ${executablePath}, and there is nothing there. ${GET_ONE}`);
  }
  const env = { ...process.env, OPENAI_API_KEY: undefined, TMPDIR: (scratch ??= scratchFolder()) };
  const launch = (chromiumSandbox: boolean): Promise<Browser> =>
    chromium.launch({
      executablePath,
      chromiumSandbox,
      env,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      args: [
        ...CHROMIUM_FLAGS,
        '--no-proxy-server',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost',
      ],
    });
  if (!process.listeners('unhandledRejection').includes(ignoreDetachedFrame))
    process.on('unhandledRejection', ignoreDetachedFrame);
  try {
    // Chromium's own sandbox does not start as root, nor in many containers.
    return await (process.getuid?.() === 0 ? launch(false) : launch(true).catch(() => launch(false)));
  } catch (error) {
    const cause = executablePath
      ? `${executablePath} did not start: ${String(error).split('\n')[0]}`
      : 'No Chromium was found.';
    throw new Error(`${cause}\n${GET_ONE}`, { cause: error });
  }
}

/**
 * Playwright can throw this outside any call, when it hears of a frame that is gone, as a previewed page is after a
 * blocked navigation. Any other rejection still ends the process, unless the program that we run in handles it.
 */
function ignoreDetachedFrame(reason: unknown): void {
  if (reason instanceof Error && reason.message.startsWith('Frame has been detached')) return;
  if (process.listenerCount('unhandledRejection') === 1) throw reason;
}

/** The browser is killed, which is quicker than closing it, and so cannot tidy up after itself. */
function scratchFolder(): string {
  // A short name: Chromium puts a socket below it, and a socket's path has room for about 100 bytes.
  const folder = mkdtempSync(join(tmpdir(), 'tw'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}
