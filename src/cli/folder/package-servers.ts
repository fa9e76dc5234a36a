import { withoutPassword } from '../../../common/addresses';
import type { PackageServers } from '../../store/settings/preferences';
import { UsageError } from '../usage';
import { npmSetting } from './npm-settings';

const isUrl = (text = ''): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);

type Flags = Partial<Record<'registry' | 'index-url' | 'pyodide-url', string>>;

/** The flags, or else the user's own settings for npm and pip. A project's files do not get to choose a host. */
export function serversFor(flags: Flags): Partial<PackageServers> {
  function choose(flag: keyof Flags, ...settings: (string | undefined)[]): string | undefined {
    if (flags[flag] !== undefined && !isUrl(flags[flag]))
      throw new UsageError(`--${flag} needs an http or https URL.`);
    const url = [flags[flag], ...settings].find(isUrl);
    return url && withoutPassword(url);
  }
  const chosen = {
    registry: choose('registry', ...npmSetting('registry')),
    indexUrl: choose('index-url', process.env.PIP_INDEX_URL),
    pyodideUrl: choose('pyodide-url'),
  };
  return Object.fromEntries(Object.entries(chosen).filter(([, url]) => url));
}
