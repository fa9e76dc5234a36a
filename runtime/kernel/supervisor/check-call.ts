import * as z from 'zod/mini';
import { WORKSPACE } from '../../contract.ts';
import type { FileCalls } from '../../files/files.ts';
import { isPlainPath } from '../../files/paths.ts';
import { STREAMS, type BlockingCalls, type SystemCalls } from '../protocol.ts';

const text = z.string();
const words = z.array(text);
const bytes = z.instanceof(Uint8Array);
const count = z.int().check(z.minimum(0));
const port = count.check(z.maximum(65_535));
const address = z.union([port, text]);
const flag = z.optional(z.boolean());
const maybeCount = z.optional(count);
const path = text.check(z.maxLength(4096), z.refine(isPlainPath));
const movable = path.check(z.refine((given) => given !== WORKSPACE));
const attributes = { mode: count, mtimeMs: z.number() };
const size = z.object({ cols: count, rows: count });

const entry = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('file'), bytes, ...attributes }),
  z.strictObject({ kind: z.literal('symlink'), target: text.check(z.maxLength(4096)), ...attributes }),
  z.strictObject({ kind: z.literal('folder'), ...attributes }),
]);

const write = z.discriminatedUnion('op', [
  z.object({ op: z.literal('put'), path: movable, entry }),
  z.object({ op: z.literal('remove'), path: movable }),
  z.object({ op: z.literal('move'), path: movable, from: movable }),
  z.object({ op: z.literal('patch'), path, at: maybeCount, bytes, mtimeMs: z.number() }),
  z.object({ op: z.literal('touch'), path, ...attributes }),
]);

const launch = { cwd: text, env: z.record(text, text), stdin: z.object({ bytes, ended: z.boolean() }) };

const job = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('node'), args: words, terminal: z.optional(size), ...launch }),
  z.object({
    kind: z.literal('python'),
    args: words,
    terminal: z.optional(size),
    interactive: z.boolean(),
    tools: words,
    ...launch,
  }),
  z.object({ kind: z.literal('shell'), command: text, ...launch }),
]);

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('signal'), signal: text }),
  z.object({ type: z.literal('message'), bytes }),
]);

const packageRequest = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('metadata'), name: text }),
  z.object({ kind: z.literal('tarball'), name: text, version: text, integrity: z.optional(text) }),
  z.object({ kind: z.literal('python-listing'), name: text }),
  z.object({ kind: z.literal('python-file'), name: text, filename: text }),
]);

const portRequest = z.object({
  method: text,
  path: text,
  headers: z.array(z.tuple([text, text])),
  body: z.optional(bytes),
});

export const FILE_ARGUMENTS: Record<keyof FileCalls, z.ZodMiniType[]> = {
  lookUp: [text, flag],
  read: [text],
  readDenied: [text],
  list: [text],
  listStats: [text, count],
  readLink: [text],
  write: [text, bytes, maybeCount],
  append: [text, bytes],
  makeFolder: [text, maybeCount],
  makeFolders: [text, maybeCount],
  makeLink: [text.check(z.maxLength(4096)), text],
  remove: [text, flag],
  move: [text, text],
  touch: [text, z.object({ mode: maybeCount, mtimeMs: z.optional(z.number()) }), flag],
  open: [text, count, count],
  describe: [count],
  readAt: [count, count, maybeCount],
  writeAt: [count, bytes, maybeCount],
  truncate: [count, count],
  close: [count],
};

const ARGUMENTS: Record<keyof (SystemCalls & BlockingCalls), z.ZodMiniType[]> = {
  ...FILE_ARGUMENTS,
  wake: [],
  jobs: [text, z.array(z.unknown())],
  watchFiles: [],
  inputSync: [],
  startChild: [count, job, z.optional(z.object({ milliseconds: z.number(), signal: text }))],
  childOutput: [],
  kill: [count, z.optional(text)],
  shareMail: [z.instanceof(Int32Array)],
  postMail: [count],
  listenToMail: [count],
  unlistenToMail: [count],
  readMail: [count, count],
  scripts: [words],
  pythonArchive: [],
  copyWrite: [write],
  output: [z.enum(STREAMS), bytes],
  input: [],
  exit: [z.object({ code: count, signal: z.optional(text), readInput: flag })],
  traps: [words],
  runChild: [count, job],
  sendChild: [count, event],
  mayStart: [words, text],
  fetchPackage: [packageRequest],
  listen: [address],
  unlisten: [address],
  connect: [address, count],
  packet: [z.int(), z.union([bytes, z.enum(['end', 'close'])])],
  request: [port, portRequest],
};

/** A program shares its worker with our code, so nothing that a worker sends is taken on trust. */
export function checkCall(name: string, args: unknown[]): void {
  const fits = (schema: z.ZodMiniType, index: number): boolean => schema.safeParse(args[index]).success;
  if (!Object.hasOwn(ARGUMENTS, name) || !ARGUMENTS[name as keyof typeof ARGUMENTS].every(fits)) {
    throw new Error(`The sandbox refused a malformed "${name}" call.`);
  }
}
