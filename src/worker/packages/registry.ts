import type { SandboxHost } from '../../sandbox/sandbox';

export function createPackageFetcher(_options: object): NonNullable<SandboxHost['fetchPackage']> {
  return () => Promise.reject(new Error('This build cannot install packages.'));
}
