import * as z from 'zod';

const KEY = 'tabwright.preferences';

export const DEFAULT_REGISTRY = 'https://registry.npmjs.org';

const Preferences = z.object({
  /** Where the embedded runtime's `npm install` fetches from. */
  registry: z.url({ protocol: /^https?$/ }).catch(DEFAULT_REGISTRY),
  /** For new sessions. Unset, the site's config.json decides. */
  runtime: z.enum(['auto', 'embedded', 'webcontainer']).optional().catch(undefined),
  /** StackBlitz's client key, for commercial use of WebContainer. */
  webContainerKey: z.string().catch(''),
});
export type Preferences = z.infer<typeof Preferences>;

/** Serves for this page's life where the browser refuses web storage. */
let unsaved: Preferences | undefined;

export function loadPreferences(): Preferences {
  try {
    return unsaved ?? Preferences.parse(JSON.parse(localStorage.getItem(KEY) ?? '{}'));
  } catch {
    return Preferences.parse({});
  }
}

export function savePreferences(change: Partial<Preferences>): void {
  const preferences = Preferences.parse({ ...loadPreferences(), ...change });
  if (change.registry && preferences.registry !== change.registry.trim()) {
    throw new Error(`"${change.registry}" is not a web address. A registry looks like ${DEFAULT_REGISTRY}.`);
  }
  try {
    localStorage.setItem(KEY, JSON.stringify(preferences));
  } catch {
    unsaved = preferences;
  }
}
