import type { ToolContext } from '../harness/tool';
import type { SandboxHost } from '../sandbox/sandbox';
import type { Store } from '../store/store';

type PackageStore = Pick<Store, 'readPackage' | 'writePackage'>;
type FetchPackage = NonNullable<SandboxHost['fetchPackage']>;

/** The installer's side of the network. It is loaded only when something is installed. */
export function packageSource(store: PackageStore, registry: string, signal?: AbortSignal): FetchPackage {
  const cache = {
    get: (key: string) => store.readPackage(key),
    put: (key: string, bytes: Uint8Array) => store.writePackage(key, bytes),
  };
  let fetcher: Promise<FetchPackage> | undefined;
  return async (request) => {
    fetcher ??= import('./registry').then((module) =>
      module.createPackageFetcher({ registry, cache, signal }),
    );
    return (await fetcher)(request);
  };
}

/** Even a package's name can carry data out of a closed sandbox, so each command that installs asks once. */
export function approvedPackages(store: PackageStore, registry: string, context: ToolContext): FetchPackage {
  const fetchPackage = packageSource(store, registry, context.signal);
  let refusal: Promise<string | undefined> | undefined;
  return async (request) => {
    if (request.cachedOnly) return fetchPackage(request);
    const summary = `Download ${request.name}, and whatever else this command installs, from ${registry}`;
    refusal ??= context.authorize({ tool: 'npm_install', effect: 'external', summary });
    const refused = await refusal;
    if (refused) throw new Error(refused);
    return fetchPackage(request);
  };
}
