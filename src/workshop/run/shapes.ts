import * as z from 'zod';
import { Entry } from '../../harness/log/entry';
import { Verdict } from '../../harness/policy/rule';
import { Settings } from '../../harness/settings';
import { isPlainPath } from '../../projects/paths';
import { SLOT_NAMES, TOOL_NAMES, type Slot } from '../slots';

// All that comes out of a sandbox is checked against one of these.

const UserTurn = z.strictObject({
  say: z.string().min(1),
  newSession: z.boolean().optional(),
  reload: z.boolean().optional(),
  crashAfter: z.string().optional(),
  from: z.enum(['chat', 'script']).optional(),
  plan: z.boolean().optional(),
});
export type UserTurn = z.infer<typeof UserTurn>;

export const Scene = z.strictObject({
  turns: z
    .array(z.preprocess((turn) => (typeof turn === 'string' ? { say: turn } : turn), UserTurn))
    .min(1)
    .max(40),
  files: z
    .record(z.string(), z.string())
    .refine((files) => Object.keys(files).every(isPlainPath), 'Paths are relative, without "." or ".."')
    .default({}),
  window: z.int().min(500).default(8_192),
  approve: z.boolean().default(false),
  tools: z.array(z.enum(TOOL_NAMES)).optional(),
  without: z.array(z.enum(SLOT_NAMES)).default([]),
  settings: z.looseObject({}).default({}).transform(inScene).pipe(Settings),
});
export type Scene = z.infer<typeof Scene>;

function inScene(settings: object): z.input<typeof Settings> {
  return { mode: 'auto', ...settings, runtime: 'embedded', mcpServers: [], model: undefined };
}

export const Reply = z.preprocess(
  (reply) => (typeof reply === 'string' ? { text: reply } : reply),
  z.strictObject({
    text: z.string().optional(),
    calls: z
      .array(z.object({ name: z.string(), arguments: z.looseObject({}).default({}) }))
      .max(20)
      .optional(),
    refuse: z.string().optional(),
  }),
);

export const Figures = z.record(z.string(), z.union([z.number(), z.string()]));
export type Figures = z.infer<typeof Figures>;

export const Row = z.object({ id: z.string(), entry: Entry });
export type Row = z.infer<typeof Row>;

export const ToolOutlines = z.array(
  z.object({
    name: z.string().regex(/^[\w-]{1,64}$/, 'Use letters, digits, _ and -'),
    description: z.string(),
    parameters: z.record(z.string(), z.json()),
    effect: z.enum(['read', 'edit', 'command', 'tests', 'external']),
    run: z.literal('function', 'Expected a function'),
  }),
);

const text = z.string();
const calls = z.array(z.object({ id: text, name: text, arguments: text }));
const Message = z.discriminatedUnion('role', [
  z.object({ role: z.literal('system'), text }),
  z.object({ role: z.literal('user'), text }),
  z.object({ role: z.literal('assistant'), text, calls }),
  z.object({ role: z.literal('tool'), callId: text, name: text, text }),
]);
const Notice = z.object({
  type: z.literal('notice'),
  source: z.enum(['verify', 'loop', 'cut-off', 'edits', 'plan', 'continue', 'malformed']),
  text,
});
const Stop = z.object({
  type: z.literal('stop'),
  reason: z.enum(['steps', 'tokens', 'cost', 'time', 'looping', 'drift', 'error']),
  message: text.optional(),
});
const Receipt = z.object({ type: z.literal('receipt'), verified: z.boolean(), reason: text });
const Result = z.object({
  type: z.literal('result'),
  callId: text,
  tool: text,
  status: z.enum(['ok', 'error', 'denied', 'interrupted']),
  text,
});

/** What each piece must return. The description is its type, for the message when it does not. */
export const RETURNS = {
  admit: z.boolean().describe('true or false'),
  attach: z.array(z.object({ path: text, text })).describe('Attachment[]'),
  prompt: z.array(z.object({ name: text, text })).describe('Section[]'),
  context: z.array(Message).describe('Message[]'),
  compact: z
    .object({ type: z.literal('compaction'), summary: text, firstKept: text.nullable() })
    .optional()
    .describe('a Compaction or undefined'),
  tools: text.describe('a string'),
  policy: z.object({ verdict: Verdict, reason: text }).describe('a Decision'),
  clamp: text.describe('a string'),
  stop: z.discriminatedUnion('type', [Stop, Notice]).optional().describe('a Stop, a Notice or undefined'),
  verify: z
    .discriminatedUnion('type', [Receipt, Notice])
    .optional()
    .describe('a Receipt, a Notice or undefined'),
  measure: z.record(text, z.number()).describe('an object of numbers'),
  onEntry: z.unknown(),
  afterChat: z.unknown(),
  repair: z.array(Result).describe('Result[]'),
} satisfies Record<Slot, z.ZodType>;

export type Returned<Name extends Slot> = z.infer<(typeof RETURNS)[Name]>;

/** The first thing wrong with a value, as in `[0].text: expected string, received undefined`. */
export function firstIssue({ issues: [issue] }: z.ZodError): string {
  const where = z.core.toDotPath(issue?.path ?? []);
  return `${where && `${where}: `}${issue?.message.replace(/^Invalid input: /, '')}`;
}
