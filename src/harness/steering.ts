import * as z from 'zod';
import { blobOf } from './log/blob';
import type { Draft, EntryOf, History } from './log/entry';
import type { Log } from './log/log';
import { allOf, lastOf, since } from './log/tree';

export interface UserMessage {
  text: string;
  images?: { mediaType: string; bytes: Uint8Array }[];
  attachments?: Draft<'user'>['attachments'];
  /** Has the model propose a plan first. */
  plan?: boolean;
}

/** Appends the waiting messages, and says whether there were any. Without `steering` they set a new task. */
export function deliverWaiting(log: Log, { steering }: { steering: boolean }): boolean {
  const waiting = waitingIn(log.history);
  for (const { id, parent: _parent, time: _time, ...message } of waiting)
    log.append({ ...message, type: 'user', queued: id, ...(steering && { steering }) });
  return waiting.length > 0;
}

/** A rewind to before a message's delivery takes that message back. */
export function waitingIn(history: History): EntryOf<'queued'>[] {
  const newest = lastOf(history, 'queued');
  if (!newest || lastOf(history, 'user')?.queued === newest.id) return [];
  const recent = since(history, ({ type }) => type === 'rewind');
  const delivered = new Set(allOf(recent, 'user').map(({ queued }) => queued));
  return allOf(recent, 'queued').filter(({ id }) => !delivered.has(id));
}

const MAX_IMAGE_BYTES = 10 * 2 ** 20;

const Image = z.object({
  mediaType: z.enum(
    ['image/png', 'image/jpeg', 'image/gif', 'image/webp'],
    'Models take PNG, JPEG, GIF and WebP images.',
  ),
  bytes: z
    .instanceof(Uint8Array)
    .refine(({ length }) => length <= MAX_IMAGE_BYTES, 'An image may be 10 MB at most.'),
});
const Message = z
  .object({ text: z.string(), images: z.array(Image).default([]), plan: z.boolean().optional() })
  .refine(({ text, images }) => text.trim() !== '' || images.length > 0, 'The message is empty.');

/** A 'queued' message waits in the log. The loop takes it before its next step, never between a call and its result. */
export function appendMessage(log: Log, type: 'user' | 'queued', message: string | UserMessage): void {
  if (typeof message === 'string') return void log.append({ type, text: message });
  const checked = Message.safeParse(message);
  if (!checked.success) throw new Error(checked.error.issues[0]?.message);

  const { text, plan, attachments = [] } = message;
  const pictures = checked.data.images.map(({ mediaType, bytes }) => ({ mediaType, blob: blobOf(bytes) }));
  const images = pictures.map(({ mediaType, blob }) => ({ hash: blob.hash, mediaType }));
  const extras = {
    ...(plan && { plan }),
    ...(attachments.length > 0 && { attachments }),
    ...(images.length > 0 && { images }),
  };
  log.append(
    { type, text, ...extras },
    pictures.map(({ blob }) => blob),
  );
}
