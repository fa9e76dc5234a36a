import type { Log } from './log/log';
import { settingsOf } from './log/tree';

/**
 * Goes back to an entry, but keeps today's guards. Going back must not drop a deny rule, reopen the
 * network, or bring back settings of an imported log that the user turned down.
 */
export function rewindKeepingGuards(log: Log, to: string): void {
  const { mode, rules, runtime, mcpServers, model } = settingsOf(log.history);
  log.rewind(to);
  const then = settingsOf(log.history);
  const settings = { ...then, mode, rules, runtime, mcpServers, model: then.model ?? model };
  const differs = (name: keyof typeof settings): boolean =>
    JSON.stringify(settings[name]) !== JSON.stringify(then[name]);
  if ((['mode', 'rules', 'runtime', 'mcpServers', 'model'] as const).some(differs))
    log.append({ type: 'config', settings });
}
