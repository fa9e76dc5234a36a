import * as z from 'zod';
import { fromBase64, toBase64 } from '../../../common/bytes';
import { bytesOf, exactText } from '../../../common/encodings';
import { ORIGINS } from '../../store/session-row';
import { isPlainPath } from '../../projects/paths';

/**
 * An export is JSONL: the header; for each session its own line, its entries and its layer; then the blobs.
 * An entry's line is the entry itself. Every other line is known by its first key.
 */
export const FORMAT = 'tabwright-sessions';
export const VERSION = 1;

export const Header = z.object({ format: z.literal(FORMAT), version: z.int() });

const Id = z.string().regex(/^[\w-]{1,64}$/);

export const SessionLine = z.object({
  session: Id,
  title: z.string(),
  project: z.string(),
  origin: z.enum(ORIGINS).catch('import'),
  parent: z.object({ session: Id, callId: z.string() }).optional(),
  created: z.number().min(0).max(8e15),
  updated: z.number().min(0).max(8e15),
});
export type SessionLine = z.infer<typeof SessionLine>;

/** Not `z.base64()`, which decodes all of it to find out. */
const Base64 = z
  .string()
  .refine((text) => text.length % 4 === 0 && !/[^a-z\d+/]/i.test(text.replace(/==?$/, '')));

export const Contents = z.union([z.object({ text: z.string() }), z.object({ base64: Base64 })]);
type Contents = z.infer<typeof Contents>;

export const BlobLine = z.object({ blob: z.string() }).and(Contents);

export const LayerLine = z
  .object({ layer: z.string().refine(isPlainPath) })
  .and(
    z.union([
      z.object({ kind: z.literal('file'), executable: z.boolean() }).and(Contents),
      z.object({ kind: z.literal('symlink'), target: z.string() }),
      z.object({ kind: z.literal('folder') }),
    ]),
  );

/** Text stays text, so that an export can be read and searched. */
export function encodeContents(bytes: Uint8Array): Contents {
  const text = exactText(bytes);
  return text === undefined ? { base64: toBase64(bytes) } : { text };
}

export function decodeContents(contents: Contents): Uint8Array {
  return 'text' in contents ? bytesOf(contents.text) : fromBase64(contents.base64);
}
