import * as z from 'zod';
import { blobOf, type HashedBytes } from './log/blob';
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

interface UserEntry {
  draft: Draft<'user'>;
  blobs: HashedBytes[];
}

/** Messages sent during a run wait in the log. The loop takes them before each step, never between a call and its result. */
export class SteeringQueue {
  readonly #log: Log;
  readonly #onChange: (texts: string[]) => void;

  constructor(log: Log, onChange: (texts: string[]) => void) {
    this.#log = log;
    this.#onChange = onChange;
  }

  add(message: string | UserMessage): void {
    const { draft, blobs } = userEntryOf(message);
    this.#log.append({ ...draft, type: 'queued' }, blobs);
    this.#onChange(waitingIn(this.#log.history).map(({ text }) => text));
  }

  deliver(options: { steering: boolean }): boolean {
    const any = deliverWaiting(this.#log, options);
    if (any) this.#onChange([]);
    return any;
  }
}

/** Appends the waiting messages, and says whether there were any. Without `steering` they set a new task. */
export function deliverWaiting(log: Log, { steering }: { steering: boolean }): boolean {
  const waiting = waitingIn(log.history);
  for (const { id, parent: _parent, time: _time, ...message } of waiting)
    log.append({ ...message, type: 'user', queued: id, ...(steering && { steering }) });
  return waiting.length > 0;
}

/** A rewind to before a message's delivery takes that message back. */
function waitingIn(history: History): EntryOf<'queued'>[] {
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

/** A message as the log holds it, with its images as blobs. */
export function userEntryOf(message: string | UserMessage): UserEntry {
  if (typeof message === 'string') return { draft: { type: 'user', text: message }, blobs: [] };
  const checked = Message.safeParse(message);
  if (!checked.success) throw new Error(checked.error.issues[0]?.message);

  const { text, plan, attachments = [] } = message;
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
