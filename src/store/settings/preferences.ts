import * as z from 'zod';
import { browserStorage } from '../../../common/web-storage';

const KEY = 'tabwright.preferences';

export const DEFAULT_REGISTRY = 'https://registry.npmjs.org';
export const DEFAULT_INDEX_URL = 'https://pypi.org/simple';
export const EXAMPLE_PYODIDE_URL = 'https://cdn.jsdelivr.net/pyodide/v314.0.0/full/';

const WebAddress = z.url({ protocol: /^https?$/ });

const Preferences = z.object({
  /** Where the embedded runtime's `npm install` fetches from. */
  registry: WebAddress.catch(DEFAULT_REGISTRY),
  /** Where `pip install` fetches from. */
  indexUrl: WebAddress.catch(DEFAULT_INDEX_URL),
  /** A Pyodide distribution, as pip's second source. Empty for none. */
  pyodideUrl: WebAddress.or(z.literal('')).catch(''),
  /** For new sessions. Unset, the site's config.json decides. */
  runtime: z.enum(['auto', 'embedded', 'webcontainer']).optional().catch(undefined),
  /** StackBlitz's client key, for commercial use of WebContainer. */
  webContainerKey: z.string().catch(''),
});
export type Preferences = z.infer<typeof Preferences>;
export type PackageServers = Pick<Preferences, 'registry' | 'indexUrl' | 'pyodideUrl'>;

const EXAMPLES = [
  ['registry', `A registry looks like ${DEFAULT_REGISTRY}`],
  ['indexUrl', `An index looks like ${DEFAULT_INDEX_URL}`],
  ['pyodideUrl', `A distribution looks like ${EXAMPLE_PYODIDE_URL}`],
] as const;

export function loadPreferences(): Preferences {
  return Preferences.parse({ ...Object(browserStorage.get(KEY)) });
}

/** Those in the settings, but for any that are given. */
export function packageServers(given?: Partial<PackageServers>): PackageServers {
  const { registry, indexUrl, pyodideUrl } = loadPreferences();
  return { registry, indexUrl, pyodideUrl, ...given };
}

export function savePreferences(change: Partial<Preferences>): void {
  const preferences = Preferences.parse({ ...loadPreferences(), ...change });
  for (const [name, example] of EXAMPLES) {
    if (change[name] && preferences[name] !== change[name].trim())
      throw new Error(`"${change[name]}" is not a web address. ${example}.`);
  }
  browserStorage.set(KEY, preferences);
}
