import * as z from 'zod';
import { encodeText } from '../../common/encode-text';
import { bytesOf, type TextFile } from '../../common/encodings';
import type { FileRecord } from '../harness/log/entry';
import type { Intents } from '../worker/session';

/** An edit that the user has not saved. */
export const Draft = z.object({
  /** The whole file's text, with its line endings. */
  text: z.string(),
  /** The encoding that the user chose for the file. */
  encoding: z.string().optional(),
  /** The hash of the version that the user began from. */
  base: z.string(),
});
export type Draft = z.infer<typeof Draft>;

type File = Extract<FileRecord, { kind: 'file' }>;

const HOW_TO_CHOOSE = 'Undo your edit, and choose the encoding under the editor.';

/** The file has changed, or gone, since the user began. */
export const conflicts = (draft: Draft, file: File | undefined): boolean => draft.base !== file?.hash;

/**
 * Saves over `seen`, the version that the user knows of, and over no other: the agent may have written the file a
 * moment ago, before the page heard of it. Answers with the bytes that were saved.
 */
export async function saveDraft(
  session: Pick<Intents, 'editFiles'>,
  path: string,
  draft: Draft,
  seen: { file?: File; text?: TextFile },
): Promise<Uint8Array> {
  const bytes = seen.text ? await encodeText(seen.text, draft.text, HOW_TO_CHOOSE) : bytesOf(draft.text);
  const node = { kind: 'file', bytes, executable: seen.file?.executable ?? false } as const;
  await session.editFiles([{ path, node }], [{ path, record: seen.file ?? null }]);
  return bytes;
}
