import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];

/** Keeps the browser from calling its vendor. */
export const CHROMIUM_FLAGS = ['--disable-background-networking', '--disable-quic', '--disable-sync'];

/** `CHROME_PATH`, then PATH. Undefined leaves the choice to Playwright's own download. */
export function findChromium(): string | undefined {
  if (process.env.CHROME_PATH) return process.env.CHROME_PATH;
  const folders = (process.env.PATH ?? '').split(delimiter);
  return NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}
