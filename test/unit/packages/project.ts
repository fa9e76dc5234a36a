import { expect, onTestFinished } from 'vitest';
import { createPackageFetcher } from '../../../src/packages/registry.ts';
import { startRegistry } from '../../support/registry.ts';
import { memoryShell } from '../shell/memory-runtime.ts';
import { memoryCache } from './memory-cache.ts';

/** A shell in a project in memory, with a loopback registry. A file given as an object is written as JSON. */
export async function projectWith(published, manifest, files = {}) {
  const releases = [...published];
  const registry = await startRegistry(releases);
  onTestFinished(registry.close);
  const fetchPackage = createPackageFetcher({ registry: registry.url, cache: memoryCache() });
  const texts = Object.entries({ 'package.json': manifest, 'keep.txt': 'kept', ...files }).map(
    ([path, content]) => [path, typeof content === 'string' ? content : JSON.stringify(content, null, 2)],
  );
  const sh = await memoryShell(Object.fromEntries(texts), { fetchPackage });
  async function ok(command, host) {
    const { stdout, stderr, exit } = await sh(command, host);
    expect(exit, stderr).toBe(0);
    return stdout;
  }
  const json = async (path) => JSON.parse(await ok(`cat ${path}`));
  const versionOf = async (place) => (await json(`node_modules/${place}/package.json`)).version;
  return { sh, ok, json, versionOf, registry, releases, fetchPackage };
}
