import * as z from 'zod';
import { API_IDS } from '../../../common/model-apis';
import type { Json } from '../../model/model';
import { Settings } from '../settings';

/** Names a blob: bytes that are stored once, beside the log. */
const Hash = z.string().regex(/^[0-9a-f]{32}$/);
const JsonObject = z.record(z.string(), z.json() as z.ZodType<Json>);

/** Relative to the workspace, with no empty, `.` or `..` part. */
const Path = z.string().refine((path) => !/\0|(^|\/)\.{0,2}(\/|$)/.test(path));

/** A moment or a duration, small enough that a `Date` can hold the sum of both. */
export const Milliseconds = z.number().min(-4e15).max(4e15);

export const FileRecord = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('file'), hash: Hash, size: z.number(), executable: z.boolean() }),
  z.object({ kind: z.literal('symlink'), target: z.string() }),
  z.object({ kind: z.literal('folder') }),
]);
export type FileRecord = z.infer<typeof FileRecord>;

/** What can fill a context window. */
export const ROLES = ['system', 'tools', 'user', 'assistant', 'results', 'summary'] as const;
export type Role = (typeof ROLES)[number];

/** Why the model was called. Only 'step' replies join the conversation. */
export const Purpose = z.enum(['step', 'compact', 'digest', 'distil', 'drift', 'plan']);
export type Purpose = z.infer<typeof Purpose>;

/** A wire body, as a change to an earlier one. See wire-delta.ts. */
export const WireDelta = z.object({
  base: z.string().nullable(),
  /** The body without its messages: model, tool schemas, options. */
  frame: Hash,
  messages: z.array(
    z.union([
      z.object({ from: z.int().min(0), count: z.int().positive() }),
      z.object({ blob: Hash }),
      z.object({ message: JsonObject }),
    ]),
  ),
});
export type WireDelta = z.infer<typeof WireDelta>;

const StoredImage = z.object({ hash: Hash, mediaType: z.string() });
export type StoredImage = z.infer<typeof StoredImage>;

export const TestCounts = z.object({ passed: z.int(), failed: z.int() });
export type TestCounts = z.infer<typeof TestCounts>;

/** What a tool tells the interface, apart from the text it gives the model. */
export const Details = z.object({
  path: z.string().optional(),
  /** The file's contents as the agent now knows them. */
  seen: Hash.optional(),
  /** The encoding that the model named when it read the file. */
  encoding: z.string().optional(),
  /** A unified diff. */
  diff: z.string().optional(),
  command: z.string().optional(),
  exitCode: z.int().optional(),
  /** The command ran with `set -o pipefail`, so its exit code is not just that of its last filter. */
  pipefail: z.boolean().optional(),
  tests: TestCounts.optional(),
  /** What the sandbox said it cannot do, where a command failed. */
  sandboxLimit: z.string().optional(),
  /** The background job that the command became. */
  job: z.int().optional(),
  /** The sessions of the subagents that this call started. */
  subagents: z.array(z.string()).optional(),
  /** The page that a browser action left open, which `open` it came from, and how many new errors it had. */
  page: z.object({ address: z.string(), visit: z.string(), errors: z.int() }).optional(),
  /** Slips in the arguments that were put right. */
  mended: z.array(z.string()).optional(),
});
export type Details = z.infer<typeof Details>;

export const PlanStep = z.object({
  title: z.string(),
  status: z.enum(['pending', 'running', 'done', 'failed']),
  attempts: z.int(),
});
export type PlanStep = z.infer<typeof PlanStep>;

export const StopReason = z.enum([
  'done',
  'stopped',
  'interrupted',
  'error',
  'steps',
  'tokens',
  'cost',
  'time',
  'looping',
  'drift',
  'plan',
]);
export type StopReason = z.infer<typeof StopReason>;

/** The model that a link's sender used. Nothing connects to it until the recipient says so. */
export const Suggestion = z.object({ url: z.string(), model: z.string(), api: z.enum(API_IDS).optional() });
export type Suggestion = z.infer<typeof Suggestion>;

function entry<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<
  { id: z.ZodString; parent: z.ZodNullable<z.ZodString>; time: z.ZodNumber; type: z.ZodLiteral<Type> } & Shape
> {
  const head = { id: z.string(), parent: z.string().nullable(), time: Milliseconds, type: z.literal(type) };
  return z.object({ ...head, ...shape });
}

const message = {
  text: z.string(),
  attachments: z.array(z.object({ path: z.string(), text: z.string(), seen: Hash.optional() })).optional(),
  images: z.array(StoredImage).optional(),
  /** The user asked for a plan first. */
  plan: z.boolean().optional(),
};

export const Entry = z.discriminatedUnion('type', [
  /** The whole settings, from here on. */
  entry('config', { settings: Settings }),

  entry('user', {
    ...message,
    /** Typed while a run was going on. */
    steering: z.boolean().optional(),
    /** The entry in which it had waited. */
    queued: z.string().optional(),
  }),

  /** A message that waits for the run's next step. The model is not sent it until a user entry names it. */
  entry('queued', message),

  /** The harness speaks to the model. */
  entry('notice', {
    source: z.enum(['verify', 'loop', 'cut-off', 'edits', 'plan', 'continue', 'malformed']),
    text: z.string(),
  }),

  /** The harness speaks to the user. The model is not sent it. */
  entry('warning', { text: z.string() }),

  /** A model call, stored before it leaves. A reply names it; one that failed has none. */
  entry('request', {
    purpose: Purpose,
    model: z.object({
      name: z.string(),
      provider: z.string(),
      url: z.string().optional(),
      /** Chat Completions, unless it says otherwise. */
      api: z.enum(API_IDS).optional(),
      local: z.boolean(),
      contextWindow: z.number(),
    }),
    body: WireDelta,
    /** Estimates. The reply's usage has the server's own total. */
    tokens: z.record(z.enum(ROLES), z.number()),
    /** A blob with the named sections of the system prompt, as JSON. */
    sections: Hash.optional(),
  }),

  entry('assistant', {
    request: z.string(),
    purpose: Purpose,
    text: z.string(),
    reasoning: z.string().optional(),
    calls: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        arguments: z.string(),
        cut: z.boolean().optional(),
        recovered: z.boolean().optional(),
      }),
    ),
    extras: JsonObject.optional(),
    finish: z.enum(['stop', 'length', 'runaway', 'malformed']),
    /** What the server said of a malformed call. */
    problem: z.string().optional(),
    usage: z.object({
      input: z.number(),
      output: z.number(),
      cached: z.number().optional(),
      cacheWrite: z.number().optional(),
      extraReasoning: z.number().optional(),
      /** The server gave no figures. */
      estimated: z.boolean().optional(),
    }),
    firstTokenMs: Milliseconds.optional(),
    durationMs: Milliseconds,
  }),

  /** The user's answer to a question about a call, or the policy's own denial. */
  entry('approval', {
    callId: z.string(),
    answer: z.enum(['once', 'session', 'deny']),
    by: z.enum(['user', 'policy']),
    /** Why the policy asked or denied. */
    reason: z.string(),
    /** What the user said with a denial. */
    words: z.string().optional(),
    waitedMs: Milliseconds,
  }),

  entry('result', {
    callId: z.string(),
    tool: z.string(),
    status: z.enum(['ok', 'error', 'denied', 'interrupted']),
    /** What the model is sent. */
    text: z.string(),
    /** A blob with all of the output, where `text` is only a part or a summary of it. */
    whole: Hash.optional(),
    /** Pictures that go to the model with the text. */
    images: z.array(StoredImage).optional(),
    details: Details,
    /** Running time, without the wait for an approval. */
    durationMs: Milliseconds,
  }),

  /** From here on the model gets `summary` in place of what came before the entry `firstKept`. */
  entry('compaction', {
    summary: z.string(),
    /** Null when nothing before this entry is kept. */
    firstKept: z.string().nullable(),
    trigger: z.enum(['full', 'overflow', 'manual']),
    tokensBefore: z.number(),
  }),

  /** Only the paths that changed. A null record means deleted, and each deleted path is listed. */
  entry('checkpoint', {
    by: z.enum(['import', 'agent', 'user']),
    changes: z.array(z.object({ path: Path, record: FileRecord.nullable() })),
    /** `.git` changed too. Its contents, like those of `node_modules`, are stored beside the log. */
    git: z.boolean().optional(),
    /** Some of the installed packages that changed. `*` stands for all. */
    packages: z.object({ written: z.array(z.string()), removed: z.array(z.string()) }).optional(),
    /** On the import: what the project also held, and was withheld or skipped. A folder's ends with a slash. */
    leftOut: z.array(z.string()).optional(),
    /** The user let withheld files in. */
    admitted: z.literal(true).optional(),
  }),

  /** The plan as it now stands. Entries with the same `plan` id are states of one plan. */
  entry('plan', {
    plan: z.string(),
    state: z.enum(['proposed', 'running', 'done', 'failed', 'rejected']),
    steps: z.array(PlanStep),
  }),

  /** The verdict on an answer that followed changes to code. */
  entry('receipt', {
    verified: z.boolean(),
    /** Why it is unverified, or what passed. */
    reason: z.string(),
    command: z.string().optional(),
    /** The call whose passing run earned it. */
    callId: z.string().optional(),
    tests: TestCounts.optional(),
    changedTests: z.array(z.string()),
  }),

  entry('note', { text: z.string(), by: z.enum(['agent', 'harness']) }),

  /** The user deleted a note, of this session or of another in the project. */
  entry('forget', { note: z.string() }),

  /** The user left the entry `from` and went on from this one's parent. The newest entry is always the leaf. */
  entry('rewind', {
    from: z.string(),
    /** They went over to another branch, and not back along their own. */
    switched: z.literal(true).optional(),
  }),

  /** All before this came in a link. A run there is its sender's own account, which nothing has checked. */
  entry('link', {
    kind: z.enum(['playground', 'run']),
    task: z.string().optional(),
    /** A playground that opens on its preview, which waits for the recipient to press Run. */
    preview: z.boolean().optional(),
    suggestion: Suggestion.optional(),
  }),

  /** The end of a run. */
  entry('stop', {
    reason: StopReason,
    message: z.string().optional(),
    fix: z.string().optional(),
    /** What had been done, when the run ended early. */
    summary: z.string().optional(),
    /** What had streamed of a reply that never completed. The model is not sent it. */
    partial: z.string().optional(),
  }),

  /** Stands where a stored entry could not be read, and keeps the tree in one piece. */
  entry('damaged', { problem: z.string() }),
]);
export type Entry = z.infer<typeof Entry>;

export type EntryOf<Type extends Entry['type']> = Extract<Entry, { type: Type }>;

/** An entry before the log has given it an id, a parent and a time. */
export type Draft<Type extends Entry['type'] = Entry['type']> = {
  [Each in Type]: Omit<EntryOf<Each>, 'id' | 'parent' | 'time'>;
}[Type];

/** One line of the tree, from the root to a leaf. */
export type History = readonly Entry[];

/** Every blob that an entry refers to: what an export must carry, and a clean-up must keep. */
export function blobsOf(entry: Entry): string[] {
  switch (entry.type) {
    case 'user':
    case 'queued':
      return (entry.images ?? []).map((image) => image.hash);
    case 'request':
      return [
        entry.body.frame,
        ...entry.body.messages.flatMap((part) => ('blob' in part ? [part.blob] : [])),
        ...(entry.sections ? [entry.sections] : []),
      ];
    case 'result':
      return [...(entry.whole ? [entry.whole] : []), ...(entry.images ?? []).map((image) => image.hash)];
    case 'checkpoint':
      return entry.changes.flatMap(({ record }) => (record?.kind === 'file' ? [record.hash] : []));
    default:
      return [];
  }
}
