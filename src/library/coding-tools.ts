import type { Tool } from '../harness/tool';
import { approvedPackages } from '../packages/package-source';
import type { OpenPort, Sandbox } from '../sandbox/sandbox';
import { DEFAULT_REGISTRY } from '../store/settings/preferences';
import { codingTools as builtInTools, type CodingToolsOptions } from '../tools/coding-tools';

/**
 * The app's own tools, for an agent that has a sandbox. `npm install` asks first, and then downloads from
 * `registry`. To tell a server from a slow command they watch the sandbox's ports, unless given `isListening`.
 */
export function codingTools(
  options: Pick<CodingToolsOptions, 'isListening' | 'pastSessions'> & { registry?: string } = {},
): Tool[] {
  const { registry = npmRegistry(), ...given } = options;
  const downloads = new Map<string, Uint8Array>();
  const cache = {
    readPackage: async (key: string) => downloads.get(key),
    writePackage: async (key: string, bytes: Uint8Array) => void downloads.set(key, bytes),
  };
  const ports = new Map<Sandbox, OpenPort[]>();

  return builtInTools({
    hostFor(context) {
      const { sandbox, mayStart } = context;
      if (!given.isListening && !ports.has(sandbox)) {
        ports.set(sandbox, []);
        sandbox.ports.watch((open) => ports.set(sandbox, open)).catch(() => {});
      }
      return { mayStart, fetchPackage: approvedPackages(cache, registry, context) };
    },
    isListening: (port) => [...ports.values()].flat().some((open) => open.port === port),
    ...given,
  });
}

/** The address is shown in approvals, and so must not carry a password. */
function npmRegistry(): string {
  const { npm_config_registry, NPM_CONFIG_REGISTRY } = globalThis.process?.env ?? {};
  return (npm_config_registry || NPM_CONFIG_REGISTRY || DEFAULT_REGISTRY).replace(/\/\/[^/]*@/, '//');
}
