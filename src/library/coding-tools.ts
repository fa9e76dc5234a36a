import { withoutPassword } from '../../common/addresses';
import type { Tool } from '../harness/tool';
import { approvedPackages } from '../packages/package-source';
import { DEFAULT_INDEX_URL, DEFAULT_REGISTRY, type PackageServers } from '../store/settings/preferences';
import { codingTools as builtInTools, type CodingToolsOptions } from '../tools/coding-tools';

/** The app's own tools, for an agent with a sandbox. An install asks first, and then downloads from `registry` or `indexUrl`. */
export function codingTools(
  options: Pick<CodingToolsOptions, 'pastSessions'> & Partial<PackageServers> = {},
): Tool[] {
  const { npm_config_registry, NPM_CONFIG_REGISTRY, PIP_INDEX_URL } = globalThis.process?.env ?? {};
  const {
    registry = withoutPassword(npm_config_registry || NPM_CONFIG_REGISTRY || DEFAULT_REGISTRY),
    indexUrl = withoutPassword(PIP_INDEX_URL || DEFAULT_INDEX_URL),
    pyodideUrl = '',
    pastSessions,
  } = options;
  const downloads = new Map<string, Uint8Array>();
  const cache = {
    readPackage: async (key: string) => downloads.get(key),
    writePackage: async (key: string, bytes: Uint8Array) => void downloads.set(key, bytes),
  };
  return builtInTools({
    pastSessions,
    hostFor: (context) => ({
      fetchPackage: approvedPackages(cache, { registry, indexUrl, pyodideUrl }, context),
    }),
  });
}
