import * as z from 'zod';
import { Entry } from '../../harness/log/entry';
import { Verdict } from '../../harness/policy/rule';
import { Settings } from '../../harness/settings';
import { isPlainPath } from '../../projects/paths';
import { SLOT_NAMES, TOOL_NAMES, type Slot } from '../slots';
import type { Shape } from './wrong-shape';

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
    name: z.string().regex(/^[\w-]{1,64}$/, 'made of letters, digits, _ and -'),
    description: z.string(),
    parameters: z.record(z.string(), z.json()),
    effect: z.enum(['read', 'edit', 'command', 'tests', 'external']),
    run: z.unknown().refine((run) => run === 'function', 'a function'),
  }),
);

// A field that has one obvious value may be left out.
const text = z.string();
const reason = text.default('No reason was given.');
const calls = z.array(z.object({ id: text, name: text, arguments: text })).default([]);
const Message = z.discriminatedUnion('role', [
  z.object({ role: z.literal('system'), text }),
  z.object({ role: z.literal('user'), text }),
  z.object({ role: z.literal('assistant'), text, calls }),
  z.object({ role: z.literal('tool'), callId: text, name: text, text }),
]);
const Source = z.enum(['verify', 'loop', 'cut-off', 'edits', 'plan', 'continue', 'malformed']);
const Notice = z.object({ type: z.literal('notice'), source: Source.default('verify'), text });
const Stop = z.object({
  type: z.literal('stop'),
  reason: z.enum(['steps', 'tokens', 'cost', 'time', 'looping', 'drift', 'error']),
  message: text.optional(),
});
const Receipt = z.object({ type: z.literal('receipt'), verified: z.boolean(), reason });
const Compaction = z.object({
  type: z.literal('compaction').default('compaction'),
  summary: text,
  firstKept: text.nullable(),
});
const Result = z.object({
  type: z.literal('result').default('result'),
  callId: text,
  tool: text,
  status: z.enum(['ok', 'error', 'denied', 'interrupted']),
  text,
});

/** What each piece must return. */
export const RETURNS = {
  admit: { schema: z.boolean(), whole: 'true or false' },
  attach: {
    schema: z.array(z.object({ path: text, text })),
    whole: 'a list of attachments, as in `[{ path, text }]`',
    part: 'an attachment',
  },
  prompt: {
    schema: z.array(z.object({ name: text.default('prompt'), text })),
    whole: 'a list of sections, as in `[{ name, text }]`',
    part: 'a section',
  },
  context: {
    schema: z.array(Message),
    whole: 'a list of messages, as in `[{ role, text }]`',
    part: 'a message',
  },
  compact: {
    schema: Compaction.optional(),
    whole: '`{ type, summary, firstKept }` or undefined',
    part: 'a compaction',
  },
  tools: {
    schema: z.preprocess((result) => (typeof result === 'number' ? String(result) : result), text),
    whole: 'a string',
  },
  policy: {
    schema: z.object({ verdict: Verdict, reason }),
    whole: 'a decision, as in `{ verdict, reason }`',
    part: 'a decision',
  },
  clamp: { schema: text, whole: 'a string' },
  stop: {
    schema: z
      .discriminatedUnion('type', [Stop, Notice.extend({ source: Source.default('loop') })])
      .optional(),
    whole: "`{ type: 'stop', reason }`, a notice or undefined",
    part: 'a stop or a notice',
  },
  verify: {
    schema: z.discriminatedUnion('type', [Receipt, Notice]).optional(),
    whole: "`{ type: 'notice', text }`, `{ type: 'receipt', verified }` or undefined",
    part: 'a receipt or a notice',
  },
  measure: { schema: z.record(text, z.number()), whole: 'an object of numbers' },
  onEntry: { schema: z.unknown(), whole: 'anything' },
  afterChat: { schema: z.unknown(), whole: 'anything' },
  repair: { schema: z.array(Result), whole: 'a list of results', part: 'a result' },
} satisfies Record<Slot, Shape>;

export type Returned<Name extends Slot> = z.infer<(typeof RETURNS)[Name]['schema']>;

/** The first thing wrong with a value, as in `[0].text: expected string, received undefined`. */
export function firstIssue({ issues: [issue] }: z.ZodError): string {
  const where = z.core.toDotPath(issue?.path ?? []);
  return `${where && `${where}: `}${issue?.message.replace(/^Invalid input: /, '')}`;
}
