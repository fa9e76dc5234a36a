import { describeRule, type Mode } from '../../harness/policy/rule';
import type { ModelChoice, Settings } from '../../harness/settings';
import { asObject, parseJson } from '../../model/json';
import type { ToolCall } from '../../model/model';
import { formatCount } from '../kit/format';

export const MODE_NAMES: Record<Mode, string> = {
  'read-only': 'Read-only',
  ask: 'Ask',
  'auto-edit': 'Auto-edit',
  auto: 'Auto',
};

/** What says most about a call: its command, query or path, or else its plain arguments in a row. */
export function subjectOf(call: ToolCall): string {
  const values = asObject(parseJson(call.arguments));
  const telling = [values.command, values.query, values.pattern, values.path];
  const plain = Object.values(values).filter((value) => ['string', 'number'].includes(typeof value));
  return telling.find((value) => typeof value === 'string') ?? plain.join(' ');
}

export function prettyArguments(call: ToolCall): string {
  const parsed = parseJson(call.arguments);
  return parsed === undefined ? call.arguments : JSON.stringify(parsed, null, 2);
}

/** "a, b, c and 4 more". */
export function someOf(names: string[], most = 3): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${formatCount(rest)} more` : '');
}

export function modelName(choice: ModelChoice | undefined): string {
  if (!choice) return 'none';
  return choice.kind === 'scripted' ? 'scripted' : choice.name;
}

/** A phrase for each setting that differs, such as "max steps: 20". */
export function settingChanges(before: Settings, after: Settings): string[] {
  const names = Object.keys({ ...before, ...after }) as (keyof Settings)[];
  return names
    .filter((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]))
    .map(
      (name) => `${labelOf(name)}: ${name === 'rules' ? ruleChanges(before, after) : valueOf(after, name)}`,
    );
}

function ruleChanges(before: Settings, after: Settings): string {
  const [old, fresh] = [before.rules.map(describeRule), after.rules.map(describeRule)];
  const added = fresh.filter((rule) => !old.includes(rule));
  const removed = old.filter((rule) => !fresh.includes(rule)).map((rule) => `no longer ${rule}`);
  return someOf([...added, ...removed]) || 'changed';
}

function labelOf(name: keyof Settings): string {
  return name === 'handWrittenTools' ? 'tools section' : name.replace(/[A-Z]/g, ' $&').toLowerCase();
}

function valueOf(settings: Settings, name: keyof Settings): string {
  if (name === 'model') return modelName(settings.model);
  if (name === 'mode') return MODE_NAMES[settings.mode].toLowerCase();
  if (name === 'toolsOff') return someOf(settings.toolsOff) || 'none';
  if (name === 'instructions') return settings.instructions ? 'changed' : 'none';
  if (name === 'handWrittenTools')
    return settings.handWrittenTools === undefined ? 'computed' : 'hand-written';
  const value = settings[name];
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return String(Array.isArray(value) ? value.length : (value ?? 'none'));
}
