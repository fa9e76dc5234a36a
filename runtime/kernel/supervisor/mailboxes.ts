import { serialize } from '@ungap/structured-clone';
import {
  MAIL_CLOSED,
  sentAt,
  takenAt,
  type BlockingCalls,
  type SystemCalls,
  type WorkerApi,
} from '../protocol.ts';

type MailCalls = Pick<SystemCalls, 'shareMail' | 'postMail' | 'listenToMail' | 'unlistenToMail'> &
  Pick<BlockingCalls, 'readMail'>;

interface Mailbox {
  /** Those not yet known to be taken, by their number. */
  messages: Map<number, unknown>;
  count: number;
  deliver?: WorkerApi['mail'];
  onPost?: () => void;
}

/**
 * Messages between the threads of one process. A browser's own ports cannot be read by a thread that does not pause,
 * as `receiveMessageOnPort` must. So each message is passed on, and also kept here until shared memory shows that it
 * was taken. Mailboxes come in pairs, 2n and 2n + 1, one for each end of a channel.
 */
export class Mailboxes {
  readonly #boxes = new Map<number, Mailbox>();
  #counts?: Int32Array;

  /** For one thread. The ends that it still holds when it is over are closed. */
  open(deliver: WorkerApi['mail']): { calls: MailCalls; close(): void } {
    const held = new Set<number>();
    return {
      calls: {
        shareMail: (counts) => void (this.#counts ??= counts),
        postMail: (mailbox, message) => this.#post(mailbox, message),
        listenToMail: (mailbox) => {
          held.add(mailbox);
          const { messages } = Object.assign(this.#box(mailbox), { deliver });
          for (const [index, message] of messages) deliver(mailbox, index, message);
        },
        unlistenToMail: (mailbox) => {
          if (held.delete(mailbox)) this.#box(mailbox).deliver = undefined;
        },
        readMail: async (mailbox, index) => {
          const box = this.#box(mailbox);
          while (box.count <= index) await new Promise<void>((resolve) => (box.onPost = resolve));
          return serialize(box.messages.get(index));
        },
      },
      close: () => {
        for (const mailbox of held) {
          this.#boxes.delete(mailbox);
          if (this.#counts) Atomics.add(this.#counts, sentAt(mailbox ^ 1), 1);
          this.#post(mailbox ^ 1, MAIL_CLOSED);
        }
      },
    };
  }

  #post(mailbox: number, message: unknown): void {
    const box = this.#box(mailbox);
    box.messages.set(box.count, message);
    box.deliver?.(mailbox, box.count, message);
    box.count++;
    box.onPost?.();
  }

  /** Without the messages that have been taken. */
  #box(mailbox: number): Mailbox {
    const box = this.#boxes.get(mailbox) ?? { messages: new Map(), count: 0 };
    this.#boxes.set(mailbox, box);
    const taken = this.#counts?.[takenAt(mailbox)] ?? 0;
    for (const index of box.messages.keys()) if (index >= taken || !box.messages.delete(index)) break;
    return box;
  }
}
