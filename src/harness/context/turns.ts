import { toBase64 } from '../../../common/bytes';
import { wellFormed } from '../../../common/encodings';
import type { Message, ToolCall } from '../../model/model';
import type { ReadBlob } from '../log/blob';
import type { Entry, EntryOf, History, StoredImage } from '../log/entry';
import { isStep } from '../log/tree';
import { messageTokens } from '../tokens';
import { clamp } from './clamp';

/** Messages that stand or fall together: one from the user, or a reply with the results of all its calls. */
export interface Turn {
  entry: Entry;
  messages: Message[];
}

export const INTERRUPTED =
  'The session was interrupted, so it is not known whether this call ran. Check before you repeat it.';
export const STOPPED = 'The run was stopped before this call finished.';
const RUNAWAY_KEPT = 600;

/**
 * The conversation in a history. It is well formed whatever the log holds: each call is followed by its
 * result, and there is no result without a call.
 */
export async function turnsOf(history: History, readBlob: ReadBlob): Promise<Turn[]> {
  const turns: Turn[] = [];
  // Backwards, so that a reply's results have been met by the time it is.
  const results = new Map<string, EntryOf<'result'>>();
  for (const entry of history.toReversed()) {
    if (entry.type === 'result') {
      results.set(entry.callId, entry);
      if (entry.images && !pictures.has(entry)) pictures.set(entry, await dataUrls(entry.images, readBlob));
    } else if (entry.type === 'user') {
      const message = messages.get(entry) ?? (await userMessage(entry, readBlob));
      turns.push({ entry, messages: [cachedMessage(entry, () => message)] });
    } else if (entry.type === 'notice') {
      turns.push({
        entry,
        messages: [cachedMessage(entry, () => ({ role: 'user', text: `[Harness] ${entry.text}` }))],
      });
    } else if (isStep(entry) && (entry.calls.length > 0 || entry.text.trim() !== '')) {
      const answers = entry.calls.map((call) => resultMessage(call, results.get(call.id)));
      turns.push({ entry, messages: [cachedMessage(entry, () => replyMessage(entry)), ...answers] });
      results.clear();
    }
  }
  return turns.reverse();
}

export function tokensOf(turns: Turn[]): number {
  return turns.flatMap((turn) => turn.messages).reduce((sum, message) => sum + messageTokens(message), 0);
}

/** A turn as plain text, for a model that is to read about it and not take part in it. */
export function transcriptOf(turn: Pick<Turn, 'messages'>): string {
  return turn.messages
    .flatMap((message) => [
      ...(message.text ? [`${message.role === 'tool' ? 'result' : message.role}: ${message.text}`] : []),
      ...(message.role === 'assistant'
        ? message.calls.map((call) => `call: ${call.name} ${call.arguments}`)
        : []),
    ])
    .join('\n');
}

// Entries never change, so neither do their messages. Keeping each one's identity lets the token count,
// the wire format and the stored delta all skip what they have seen before.
const messages = new WeakMap<object, Message>();

const pictures = new WeakMap<object, string[]>();

export function cachedMessage(source: object, build: () => Message): Message {
  const message = messages.get(source) ?? build();
  messages.set(source, message);
  return message;
}

async function userMessage(entry: EntryOf<'user'>, readBlob: ReadBlob): Promise<Message> {
  const files = (entry.attachments ?? []).map(
    ({ path, text }) => `<file path=${JSON.stringify(path)}>\n${text}\n</file>`,
  );
  const images = await dataUrls(entry.images ?? [], readBlob);
  const text = wellFormed([entry.text, ...files].join('\n\n'));
  return { role: 'user', text, ...(images.length > 0 && { images }) };
}

async function dataUrls(images: StoredImage[], readBlob: ReadBlob): Promise<string[]> {
  const urls: string[] = [];
  for (const { hash, mediaType } of images) {
    const bytes = await readBlob(hash);
    if (bytes) urls.push(`data:${mediaType};base64,${toBase64(bytes)}`);
  }
  return urls;
}

function replyMessage({ text, reasoning, calls, extras, finish }: EntryOf<'assistant'>): Message {
  // A model that is shown its own repetition takes it up again.
  if (finish === 'runaway') return { role: 'assistant', text: wellFormed(clamp(text, RUNAWAY_KEPT)), calls };
  return { role: 'assistant', text: wellFormed(text), reasoning, calls, extras };
}

function resultMessage(call: ToolCall, result: EntryOf<'result'> | undefined): Message {
  return cachedMessage(result ?? call, () => ({
    role: 'tool',
    callId: call.id,
    name: call.name,
    text: result?.text ?? INTERRUPTED,
    ...(result?.images && { images: pictures.get(result) }),
  }));
}
