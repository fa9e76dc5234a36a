import * as z from 'zod';
import { readJsonReply } from '../../harness/json-reply';
import type { Settings } from '../../harness/settings';

const Section = z.string().trim().max(1500);

/**
 * All that a model may change. The mode, the rules, the tools, the servers, the runtime, the budgets and the
 * model are not on this list, and a guard can only be switched on.
 */
const TARGETS = {
  instructions: Section.describe('text; replaces the instructions section of the system prompt'),
  handWrittenTools: Section.nullable().describe(
    'text for the tools section of the system prompt, or null to compute it from the real tools',
  ),
  context: z.enum(['full', 'curated']).describe('"full" or "curated"'),
  compaction: z.boolean().describe('true or false; summarise old messages when the window fills'),
  maxSteps: z.int().min(1).max(50).describe('1 to 50'),
  verify: z.literal(true).describe('true only; an answer needs a passing test run'),
  loopGuard: z.literal(true).describe('true only; stop a run that repeats itself'),
  driftGuard: z.literal(true).describe('true only; stop a run that leaves its task'),
} satisfies { [Name in keyof Settings]?: z.ZodType<Settings[Name] | null> };

const NAMES = Object.keys(TARGETS) as (keyof typeof TARGETS)[];

export const Proposal = z
  .strictObject({
    target: z.enum(NAMES, `The target must be one of: ${NAMES.join(', ')}.`),
    value: z.union([z.string(), z.number(), z.boolean(), z.null()]),
    reason: z.string().max(1000),
  })
  .superRefine(({ target, value }, context) => {
    const { error } = TARGETS[target].safeParse(value);
    if (error)
      context.addIssue(`${target} takes ${TARGETS[target].description}. ${error.issues[0]?.message}`);
  });
export type Proposal = z.infer<typeof Proposal>;

/** Each target with what it takes and its present value, for the model. */
export function targetLines(settings: Settings): string[] {
  return NAMES.map(
    (name) => `- ${name} (${TARGETS[name].description}). Now: ${JSON.stringify(settings[name] ?? null)}`,
  );
}

export function describeChange({ target, value }: Proposal): string {
  return `${target} = ${JSON.stringify(value)}`;
}

export function withChange(settings: Settings, proposal: Proposal): Settings {
  const { target, value } = Proposal.parse(proposal);
  return { ...settings, [target]: value ?? undefined };
}

export function readProposal(
  reply: string,
  settings: Settings,
  tried: Proposal[],
): ReturnType<typeof readJsonReply<Proposal>> {
  const read = readJsonReply(reply, Proposal);
  if (!read.ok) return read;
  const { target, value } = read.value;
  if ((settings[target] ?? null) === value) return { ok: false, error: `${target} has that value already.` };
  // Given enough tries, any change wins by luck.
  if (tried.some((earlier) => earlier.target === target && earlier.value === value))
    return { ok: false, error: 'That change has been tried already.' };
  return read;
}
