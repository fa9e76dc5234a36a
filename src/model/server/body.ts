import { itemsField, itemsOf } from '../body';
import type { JsonObject, WireBody } from '../model';

const encoder = new TextEncoder();
const MAX_BYTES_PER_CHARACTER = 3;

/**
 * Gives the bytes of `JSON.stringify(body)`. A request repeats the one before it, so the bytes of that one are
 * kept and only what follows them is encoded.
 */
export class BodyEncoder {
  #bytes = new Uint8Array(0);
  #length = 0;
  #opening = '';
  /** The messages in `#bytes`, and where each ends. */
  readonly #written: { message: JsonObject; end: number }[] = [];

  /** The result holds only until the next call. */
  encode(body: WireBody): Uint8Array {
    const { opening, closing } = aroundMessages(body);
    const messages = itemsOf(body);
    const changed = this.#written.findIndex(({ message }, index) => message !== messages[index]);
    if (opening !== this.#opening) this.#written.length = 0;
    else if (changed >= 0) this.#written.length = changed;
    this.#opening = opening;

    this.#length = this.#written.at(-1)?.end ?? 0;
    if (this.#length === 0) this.#append(opening);
    for (const message of messages.slice(this.#written.length)) {
      this.#append((this.#written.length > 0 ? ',' : '') + JSON.stringify(message));
      this.#written.push({ message, end: this.#length });
    }
    this.#append(closing);
    return this.#bytes.subarray(0, this.#length);
  }

  #append(text: string): void {
    const needed = this.#length + text.length * MAX_BYTES_PER_CHARACTER;
    if (needed > this.#bytes.length) {
      const larger = new Uint8Array(Math.max(needed, Math.ceil(this.#bytes.length * 1.25)));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    this.#length += encoder.encodeInto(text, this.#bytes.subarray(this.#length)).written;
  }
}

function aroundMessages(body: WireBody): { opening: string; closing: string } {
  const fields = Object.entries(body);
  const at = fields.findIndex(([name]) => name === itemsField(body));
  const before = JSON.stringify(Object.fromEntries([...fields.slice(0, at), [itemsField(body), []]]));
  const after = JSON.stringify(Object.fromEntries(fields.slice(at + 1)));
  return { opening: before.slice(0, -']}'.length), closing: after === '{}' ? ']}' : `],${after.slice(1)}` };
}
