import type { Settings } from '../../harness/settings';
import { loadPreferences } from '../../store/settings/preferences';
import { siteConfig } from '../shell/site-config';

export async function siteRuntime(): Promise<Settings['runtime']> {
  return (await siteConfig().catch(() => undefined))?.runtime ?? 'auto';
}

/** For a new session of the user's own: their choice, or else the site's. */
export async function defaultRuntime(): Promise<Settings['runtime']> {
  return loadPreferences().runtime ?? siteRuntime();
}
