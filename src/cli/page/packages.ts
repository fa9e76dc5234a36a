import type { SandboxHost } from '../../sandbox/sandbox';
import { openStore } from '../../store/open';
import { packageServers, type PackageServers } from '../../store/settings/preferences';
import { packageSource } from '../../packages/package-source';
import { relayFetch } from '../../worker/relay';

export async function packagesBy(
  relay: string,
  servers?: Partial<PackageServers>,
): Promise<NonNullable<SandboxHost['fetchPackage']>> {
  relayFetch(relay);
  return packageSource(await openStore(), packageServers(servers));
}
