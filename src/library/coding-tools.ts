import type { Tool } from '../harness/tool';
import { approvedPackages } from '../packages/package-source';
import { DEFAULT_REGISTRY } from '../store/settings/preferences';
import { codingTools as builtInTools, type CodingToolsOptions } from '../tools/coding-tools';

/** The app's own tools, for an agent with a sandbox. `npm install` asks first, and then downloads from `registry`. */
export function codingTools(
  options: Pick<CodingToolsOptions, 'pastSessions'> & { registry?: string } = {},
): Tool[] {
  const { registry = npmRegistry(), pastSessions } = options;
  const downloads = new Map<string, Uint8Array>();
  const cache = {
    readPackage: async (key: string) => downloads.get(key),
    writePackage: async (key: string, bytes: Uint8Array) => void downloads.set(key, bytes),
  };
  return builtInTools({
    pastSessions,
    hostFor: (context) => ({ fetchPackage: approvedPackages(cache, registry, context) }),
  });
}

/** The address is shown in approvals, and so must not carry a password. */
function npmRegistry(): string {
  const { npm_config_registry, NPM_CONFIG_REGISTRY } = globalThis.process?.env ?? {};
  return (npm_config_registry || NPM_CONFIG_REGISTRY || DEFAULT_REGISTRY).replace(/\/\/[^/]*@/, '//');
}
