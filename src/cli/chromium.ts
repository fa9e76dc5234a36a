import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'chrome.exe',
];

/** Where macOS and Windows put a browser, neither of which is on PATH. */
const INSTALLED = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

const FEATURES_OFF = [
  // An address bar that nobody sees costs most of a second of processor time for each window.
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,PreloadTopChromeWebUI',
  // Our flag replaces Playwright's own list. These of it call the vendor, or get in automation's way.
  'AimEnabled,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch,Translate,LensOverlay',
  'AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding',
  'AvoidCorsURLLoaderRestartOnRedirect,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades',
];

/** Keeps the browser from calling its vendor, which it would even ask about every form that it sees. */
export const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-quic',
  '--disable-sync',
  '--autofill-server-url=data:,',
  `--disable-features=${FEATURES_OFF.join()}`,
];

/** `CHROME_PATH`, then PATH, then the usual places. Undefined leaves the choice to Playwright's own download. */
export function findChromium(): string | undefined {
  if (process.env.CHROME_PATH) return process.env.CHROME_PATH;
  // A relative entry would find a program in the project that the agent is about to work on.
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [...onPath, ...INSTALLED.filter(isAbsolute)].find(existsSync);
}
