import type { ToolContext } from '../harness/tool';
import type { SandboxHost } from '../sandbox/sandbox';
import type { PackageServers } from '../store/settings/preferences';
import type { Store } from '../store/store';

type PackageStore = Pick<Store, 'readPackage' | 'writePackage'>;
type FetchPackage = NonNullable<SandboxHost['fetchPackage']>;
type Installer = 'npm' | 'pip';

const installerOf = ({ kind }: Parameters<FetchPackage>[0]): Installer =>
  kind === 'python-listing' || kind === 'python-file' ? 'pip' : 'npm';

/** The installers' side of the network. It is loaded only when something is installed. */
export function packageSource(
  store: PackageStore,
  servers: PackageServers,
  signal?: AbortSignal,
): FetchPackage {
  // The cache is a convenience: a full disk must not stop an install.
  const cache = {
    get: (key: string) => store.readPackage(key).catch(() => undefined),
    put: (key: string, bytes: Uint8Array) => store.writePackage(key, bytes).catch(() => {}),
  };
  const options = { ...servers, cache, signal };
  const load = {
    npm: async () => (await import('./registry')).createPackageFetcher(options),
    pip: async () => (await import('./python-index')).createPythonFetcher(options),
  };
  const fetchers: Partial<Record<Installer, Promise<FetchPackage>>> = {};
  return async (request) => {
    const installer = installerOf(request);
    return (await (fetchers[installer] ??= load[installer]()))(request);
  };
}

/** Even a package's name can carry data out of a closed sandbox, so each command that installs asks once. */
export function approvedPackages(
  store: PackageStore,
  servers: PackageServers,
  context: ToolContext,
): FetchPackage {
  const fetchPackage = packageSource(store, servers, context.signal);
  const from = {
    npm: servers.registry,
    pip: [servers.indexUrl, servers.pyodideUrl].filter(Boolean).join(' and '),
  };
  const refusals: Partial<Record<Installer, Promise<string | undefined>>> = {};
  return async (request) => {
    const installer = installerOf(request);
    // Only npm's client can be held to its cache.
    if (installer === 'npm' && request.cachedOnly) return fetchPackage(request);
    const summary = `Download ${request.name}, and whatever else this command installs, from ${from[installer]}`;
    const refused = await (refusals[installer] ??= context.authorize({
      tool: `${installer}_install`,
      effect: 'external',
      summary,
    }));
    if (refused) throw new Error(refused);
    return fetchPackage(request);
  };
}
