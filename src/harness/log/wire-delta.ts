import type { JsonObject, WireBody } from '../../model/model';
import { blobOf, readBlobText, type HashedBytes, type ReadBlob } from './blob';
import type { Entry, EntryOf, WireDelta } from './entry';

/** A request that went out, which the next can be written against. */
export interface SentBody {
  id: string;
  body: WireBody;
  frame: { json: string; hash: string };
}

/** A message longer than this, such as one with an image, is stored by hash. */
const INLINE_LENGTH = 32_000;

/** A body as runs of messages copied from the last one, plus what is new. Most steps copy all and add two. */
export function encodeBody(
  body: WireBody,
  previous: SentBody | undefined,
): { delta: WireDelta; frame: SentBody['frame']; blobs: HashedBytes[] } {
  const blobs: HashedBytes[] = [];
  const store = (json: string): string => {
    const blob = blobOf(json);
    blobs.push(blob);
    return blob.hash;
  };

  // The emptied key keeps its place, so the body comes back byte for byte.
  const json = JSON.stringify({ ...body, messages: [] });
  const frame = json === previous?.frame.json ? previous.frame : { json, hash: store(json) };

  const earlier = previous?.body.messages ?? [];
  const parts: WireDelta['messages'] = [];
  for (const message of body.messages) {
    const run = parts.at(-1);
    if (run && 'from' in run && earlier[run.from + run.count] === message) {
      run.count++;
      continue;
    }
    const from = earlier.indexOf(message);
    if (from >= 0) {
      parts.push({ from, count: 1 });
      continue;
    }
    const text = JSON.stringify(message);
    const shared = message.role === 'system' || text.length > INLINE_LENGTH;
    parts.push(shared ? { blob: store(text) } : { message });
  }
  const base = previous && parts.some((part) => 'from' in part) ? previous.id : null;
  return { delta: { base, frame: frame.hash, messages: parts }, frame, blobs };
}

/** The exact body that a request sent. */
export async function bodyOf(
  request: EntryOf<'request'>,
  entries: readonly Entry[],
  readBlob: ReadBlob,
): Promise<WireBody> {
  const chain = [request.body];
  for (let index = entries.length - 1; index >= 0; index--) {
    const entry = entries[index];
    if (entry?.type === 'request' && entry.id === chain.at(-1)?.base) chain.push(entry.body);
  }
  if (chain.at(-1)?.base) throw new Error('This request builds on an earlier one that could not be read.');

  const readJson = async (hash: string): Promise<JsonObject> =>
    JSON.parse(await readBlobText(readBlob, hash));
  let parts: WireDelta['messages'] = [];
  for (const delta of chain.reverse()) {
    const earlier = parts;
    parts = delta.messages.flatMap((part) =>
      'from' in part ? earlier.slice(part.from, part.from + part.count) : [part],
    );
  }
  const messages: JsonObject[] = [];
  for (const part of parts) {
    if ('blob' in part) messages.push(await readJson(part.blob));
    else if ('message' in part) messages.push(part.message);
  }
  return { ...(await readJson(request.body.frame)), messages };
}
