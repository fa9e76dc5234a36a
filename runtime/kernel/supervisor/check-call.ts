import * as z from 'zod/mini';
import { WORKSPACE } from '../../contract.ts';
import { isPlainPath } from '../../files/paths.ts';
import type { SystemCalls } from '../protocol.ts';

const text = z.string();
const words = z.array(text);
const bytes = z.instanceof(Uint8Array);
const count = z.int().check(z.minimum(0));
const port = count.check(z.maximum(65_535));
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
  z.object({ op: z.literal('patch'), path, at: z.optional(count), bytes, mtimeMs: z.number() }),
  z.object({ op: z.literal('touch'), path, ...attributes }),
]);

const launch = { cwd: text, env: z.record(text, text), stdin: z.object({ bytes, ended: z.boolean() }) };

const job = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('node'), args: words, terminal: z.optional(size), ...launch }),
  z.object({ kind: z.literal('shell'), command: text, ...launch }),
]);

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('signal'), signal: text }),
  z.object({ type: z.literal('message'), json: z.nullable(text) }),
]);

const packageRequest = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('metadata'), name: text }),
  z.object({ kind: z.literal('tarball'), name: text, version: text, integrity: z.optional(text) }),
]);

const portRequest = z.object({
  method: text,
  path: text,
  headers: z.array(z.tuple([text, text])),
  body: z.optional(bytes),
});

const ARGUMENTS: Record<keyof SystemCalls, z.ZodMiniType[]> = {
  scripts: [words],
  write: [write],
  output: [z.enum(['stdout', 'stderr', 'message']), bytes],
  input: [],
  exit: [z.object({ code: count, signal: z.optional(text), readInput: z.optional(z.boolean()) })],
  traps: [words],
  runChild: [count, job],
  sendChild: [count, event],
  mayStart: [words, text],
  fetchPackage: [packageRequest],
  listen: [port],
  unlisten: [port],
  connect: [port, count],
  packet: [z.int(), z.union([bytes, z.enum(['end', 'close'])])],
  request: [port, portRequest],
};

/** A program shares its worker with our code, so nothing that a worker sends is taken on trust. */
export function checkCall(name: string, args: unknown[]): void {
  const fits = (schema: z.ZodMiniType, index: number): boolean => schema.safeParse(args[index]).success;
  if (!Object.hasOwn(ARGUMENTS, name) || !ARGUMENTS[name as keyof SystemCalls].every(fits)) {
    throw new Error(`The sandbox refused a malformed "${name}" call.`);
  }
}
