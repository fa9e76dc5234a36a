import { itemsOf, withItems } from '../../model/body';
import { isObject } from '../../model/json';
import { MAX_JSON_DEPTH, readJson } from '../../../common/json';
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
/** No request has this many. A log from a stranger could claim any number. */
const MAX_MESSAGES = 100_000;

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

  const json = JSON.stringify(withItems(body, []));
  const frame = json === previous?.frame.json ? previous.frame : { json, hash: store(json) };

  const earlier = previous ? itemsOf(previous.body) : [];
  const parts: WireDelta['messages'] = [];
  for (const message of itemsOf(body)) {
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
  async function readPart(hash: string): Promise<JsonObject> {
    const part = readJson(await readBlobText(readBlob, hash), MAX_JSON_DEPTH.inLog);
    if (isObject(part)) return part;
    throw new Error('Part of this request is damaged, and could not be read.');
  }
  const messages: JsonObject[] = [];
  for (const part of partsOf(request.body, entries)) {
    messages.push('blob' in part ? await readPart(part.blob) : part.message);
  }
  return withItems(await readPart(request.body.frame), messages);
}

type Written = Exclude<WireDelta['messages'][number], { from: number }>;

/** Messages `from` onwards of some earlier request, which belong at position `at` of the one being rebuilt. */
interface Wanted {
  at: number;
  from: number;
  count: number;
}

/** Follows the copied runs back to where each message was written out. No body in between is ever built. */
function partsOf(newest: WireDelta, entries: readonly Entry[]): Written[] {
  const count = newest.messages.reduce((sum, part) => sum + ('from' in part ? part.count : 1), 0);
  const found: Written[] = [];
  let wanted = count <= MAX_MESSAGES ? takeFrom(newest, [{ at: 0, from: 0, count }], found) : [];
  let { base } = newest;
  for (let index = entries.length - 1; index >= 0 && wanted.length > 0; index--) {
    const entry = entries[index];
    if (entry?.type !== 'request' || entry.id !== base) continue;
    wanted = takeFrom(entry.body, wanted, found);
    base = entry.body.base;
  }
  if (found.filter(Boolean).length === count) return found;
  throw new Error('This request builds on an earlier one that could not be read.');
}

/** Puts into `found` what this delta writes out, and answers with what it only copies from its own base. */
function takeFrom({ messages }: WireDelta, wanted: Wanted[], found: Written[]): Wanted[] {
  const copied: Wanted[] = [];
  for (const { at, from, count } of wanted) {
    let position = 0;
    for (const part of messages) {
      const size = 'from' in part ? part.count : 1;
      const [start, end] = [Math.max(position, from), Math.min(position + size, from + count)];
      if (start < end && 'from' in part) {
        copied.push({ at: at + start - from, from: part.from + start - position, count: end - start });
      } else if (start < end && !('from' in part)) {
        found[at + start - from] = part;
      }
      position += size;
    }
  }
  return copied;
}
