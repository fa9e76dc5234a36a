import type { Settings } from '../../harness/settings';

/** What someone else's settings would let happen here unasked, in words for the user. */
export function permissionsIn({ mode, rules, runtime, mcpServers }: Settings): string[] {
  const allows = mode === 'auto' || mode === 'auto-edit' || rules.some(({ effect }) => effect === 'allow');
  return [
    ...(allows ? ['Lets the agent act without asking'] : []),
    ...(runtime === 'webcontainer' ? ['Runs in WebContainer, where the network is open'] : []),
    ...mcpServers.map(({ url }) => `Connects to the MCP server ${url}`),
  ];
}

export function withoutPermissions(settings: Settings): Settings {
  const rules = settings.rules.filter(({ effect }) => effect !== 'allow');
  const mode = settings.mode === 'read-only' ? 'read-only' : 'ask';
  return { ...settings, mode, rules, runtime: 'embedded', mcpServers: [] };
}
