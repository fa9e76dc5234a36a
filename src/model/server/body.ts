import { concat } from '../../common/bytes';
import { memoize } from '../memoize';
import type { JsonObject, WireBody } from '../model';

const encoder = new TextEncoder();
const withComma = memoize((message: JsonObject) => encoder.encode(`,${JSON.stringify(message)}`));

/**
 * The bytes of `JSON.stringify(body)`. A request repeats the whole conversation, so each message is encoded
 * once and copied from then on.
 */
export function bytesOfBody(body: WireBody): Uint8Array {
  const fields = Object.entries(body);
  const at = fields.findIndex(([name]) => name === 'messages');
  const before = JSON.stringify(Object.fromEntries([...fields.slice(0, at), ['messages', []]]));
  const after = JSON.stringify(Object.fromEntries(fields.slice(at + 1)));
  return concat([
    encoder.encode(before.slice(0, -']}'.length)),
    ...body.messages.map((message, index) =>
      index === 0 ? withComma(message).subarray(1) : withComma(message),
    ),
    encoder.encode(after === '{}' ? ']}' : `],${after.slice(1)}`),
  ]);
}
