import { concat } from '../../common/bytes.ts';

/** WebSocket frames (RFC 6455), as a client sends and receives them. No extension is spoken. */

export const OPCODES = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 } as const;

const FINAL = 0x80;
const MASKED = 0x80;
const MAX_MESSAGE_BYTES = 64 * 2 ** 20;

export function encodeFrame(opcode: number, payload: Uint8Array): Uint8Array {
  const { length } = payload;
  const extra = length < 126 ? 0 : length < 2 ** 16 ? 2 : 8;
  // A mask guards against proxies, and there are none on the way, so it is left at zero.
  const frame = new Uint8Array(2 + extra + 4 + length);
  const view = new DataView(frame.buffer);
  frame.set([FINAL | opcode, MASKED | (extra === 0 ? length : extra === 2 ? 126 : 127)]);
  if (extra === 2) view.setUint16(2, length);
  if (extra === 8) view.setBigUint64(2, BigInt(length));
  frame.set(payload, frame.length - length);
  return frame;
}

export function encodeClose(code: number | undefined, reason = ''): Uint8Array {
  const payload = code ? [code >> 8, code & 0xff, ...new TextEncoder().encode(reason)] : [];
  return encodeFrame(OPCODES.close, Uint8Array.from(payload));
}

export function decodeClose([high, low, ...reason]: Uint8Array): { code: number; reason: string } {
  const code = high === undefined || low === undefined ? 1005 : (high << 8) | low;
  return { code, reason: new TextDecoder().decode(Uint8Array.from(reason)) };
}

/** Gives whole messages and control frames, however the bytes were cut. */
export class FrameParser {
  readonly #onMessage: (opcode: number, payload: Uint8Array) => void;
  #unparsed: Uint8Array[] = [];
  /** How many bytes must still arrive before it is worth looking again. */
  #missing = 0;
  #message = { opcode: 0, size: 0, parts: [] as Uint8Array[] };

  constructor(onMessage: (opcode: number, payload: Uint8Array) => void) {
    this.#onMessage = onMessage;
  }

  /** Throws on a frame that no server may send, and on a message past the limit. */
  push(bytes: Uint8Array): void {
    this.#unparsed.push(bytes);
    if ((this.#missing -= bytes.length) > 0) return;
    let rest = concat(this.#unparsed);
    for (;;) {
      const [first = 0, second = 0] = rest;
      if (second & MASKED) throw new Error('The server sent a masked frame.');
      const start = second === 127 ? 10 : second === 126 ? 4 : 2;
      const length = rest.length < start ? 0 : lengthOf(rest, second);
      if (this.#message.size + length > MAX_MESSAGE_BYTES) throw new Error('A message is larger than 64 MB.');
      this.#missing = start + length - rest.length;
      if (this.#missing > 0) break;
      this.#take(first & 0x0f, Boolean(first & FINAL), rest.slice(start, start + length));
      rest = rest.subarray(start + length);
    }
    this.#unparsed = [rest];
  }

  #take(opcode: number, final: boolean, payload: Uint8Array): void {
    if (opcode >= OPCODES.close) return this.#onMessage(opcode, payload);
    const message = this.#message;
    message.opcode ||= opcode;
    message.size += payload.length;
    message.parts.push(payload);
    if (!final) return;
    this.#message = { opcode: 0, size: 0, parts: [] };
    this.#onMessage(message.opcode, concat(message.parts));
  }
}

function lengthOf({ buffer, byteOffset }: Uint8Array, short: number): number {
  const view = new DataView(buffer, byteOffset);
  return short === 127 ? Number(view.getBigUint64(2)) : short === 126 ? view.getUint16(2) : short;
}
