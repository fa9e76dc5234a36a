import * as z from 'zod';
import { resultLimit } from '../harness/context/budget';
import { blobOf } from '../harness/log/blob';
import { filesOf } from '../harness/log/files';
import type { Log } from '../harness/log/log';
import { settingsOf } from '../harness/log/tree';
import { attachmentsOf } from '../tools/files/attachments';
import type { Incoming } from './runner';
import type { UserMessage } from './session';

const MAX_IMAGE = 10 * 2 ** 20;

const Image = z.object({
  mediaType: z.enum(
    ['image/png', 'image/jpeg', 'image/gif', 'image/webp'],
    'Models take PNG, JPEG, GIF and WebP images.',
  ),
  bytes: z
    .instanceof(Uint8Array)
    .refine(({ length }) => length <= MAX_IMAGE, 'An image may be 10 MB at most.'),
});
const Message = z
  .object({ text: z.string(), images: z.array(Image).default([]), plan: z.boolean().optional() })
  .refine(({ text, images }) => text.trim() !== '' || images.length > 0, 'The message is empty.');

/** A message as the log will hold it: with the files that it names as they are now, and its images as blobs. */
export async function readMessage(
  message: UserMessage,
  log: Log,
  contextWindow: () => Promise<number>,
): Promise<Incoming> {
  const checked = Message.safeParse(message);
  if (!checked.success) throw new Error(checked.error.issues[0]?.message);
  const { text, plan } = checked.data;

  const mayAttach = settingsOf(log.history).attachments && text.includes('@');
  const limit = mayAttach ? 2 * resultLimit({ contextWindow: await contextWindow() }, 1) : 0;
  const attachments = mayAttach ? await attachmentsOf(text, filesOf(log.history), log.readBlob, limit) : [];
  const images = checked.data.images.map(({ mediaType, bytes }) => ({ mediaType, blob: blobOf(bytes) }));
  return {
    draft: {
      type: 'user',
      text,
      ...(plan && { plan }),
      ...(attachments.length > 0 && { attachments }),
      ...(images.length > 0 && {
        images: images.map(({ mediaType, blob }) => ({ hash: blob.hash, mediaType })),
      }),
    },
    blobs: images.map(({ blob }) => blob),
  };
}
