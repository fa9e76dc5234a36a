import type { Log } from './log/log';
import { settingsOf } from './log/tree';
import type { Rule } from './policy/rule';

/** "Allow for this session" adds ordinary rules to the settings, where the user can see and remove them. */
export function grantRules(log: Log, rules: Rule[]): void {
  const settings = settingsOf(log.history);
  log.append({ type: 'config', settings: { ...settings, rules: [...settings.rules, ...rules] } });
}
