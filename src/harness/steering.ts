import * as z from 'zod';
import { blobOf, type HashedBytes } from './log/blob';
import type { Draft } from './log/entry';
import type { Log } from './log/log';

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

/** Messages sent during a run. The loop takes them before each step, never between a call and its result. */
export class SteeringQueue {
  readonly #log: Log;
  readonly #onChange: (texts: string[]) => void;
  #waiting: UserEntry[] = [];

  constructor(log: Log, onChange: (texts: string[]) => void) {
    this.#log = log;
    this.#onChange = onChange;
  }

  add(message: string | UserMessage): void {
    this.#waiting.push(userEntryOf(message));
    this.#onChange(this.#waiting.map(({ draft }) => draft.text));
  }

  /** Appends the waiting messages, and says whether there were any. Without `steering` they set a new task. */
  deliver({ steering }: { steering: boolean }): boolean {
    const waiting = this.#waiting.splice(0);
    for (const { draft, blobs } of waiting)
      this.#log.append(steering ? { ...draft, steering } : draft, blobs);
    if (waiting.length > 0) this.#onChange([]);
    return waiting.length > 0;
  }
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
