import * as z from 'zod';
import { Mode, Rule } from './policy/rule';

export const ModelChoice = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('scripted'), script: z.string() }),
  /** `endpoint` is the id of a saved endpoint. Its address, headers and key stay out of the log. */
  z.object({ kind: z.literal('endpoint'), endpoint: z.string(), name: z.string() }),
]);
export type ModelChoice = z.infer<typeof ModelChoice>;

export const McpServer = z.object({ name: z.string(), url: z.string() });
export type McpServer = z.infer<typeof McpServer>;

const on = z.boolean().default(true);

/** Every switch of the harness. Each has a default, so that a stored session opens in a later version. */
export const Settings = z.object({
  model: ModelChoice.optional(),
  runtime: z.enum(['auto', 'embedded', 'webcontainer']).default('auto'),
  toolsOff: z.array(z.string()).default([]),
  mcpServers: z.array(McpServer).default([]),

  /** The user's own section of the system prompt. */
  instructions: z.string().default(''),
  /** Stands in for the prompt's computed section on tools. Unlike that one, it can go stale. */
  handWrittenTools: z.string().optional(),
  agentsMd: on,
  skills: on,
  attachments: on,
  context: z.enum(['full', 'curated']).default('full'),
  curatedBudget: z.int().min(500).default(4000),
  compaction: on,

  mode: Mode.default('ask'),
  rules: z.array(Rule).default([]),
  maxSteps: z.int().positive().default(100),
  maxTokens: z.int().positive().optional(),
  /** In US dollars. */
  maxCost: z.number().positive().optional(),
  maxSeconds: z.number().positive().optional(),
  loopGuard: on,
  driftGuard: z.boolean().default(false),
  verify: on,

  parallelReads: on,
});
export type Settings = z.infer<typeof Settings>;

export const DEFAULT_SETTINGS: Settings = Settings.parse({});

/** Throws on a bad value. A name that is no setting only warns, since it may be one of another version. */
export function changedSettings(settings: Settings, change: Partial<Settings>): Settings {
  const names = Object.keys(Settings.shape);
  for (const name of Object.keys(change).filter((name) => !names.includes(name)))
    console.warn(`Tabwright ignores the unknown setting "${name}". The settings are: ${names.join(', ')}.`);
  return Settings.parse({ ...settings, ...change });
}
