import { fromBase64, toBase64 } from '../../../common/bytes';
import type { Port } from '../../../common/duplex';

/**
 * One end of a process's terminal. A terminal echoes, rewrites line ends, merges stderr into stdout and
 * damages bytes that are not ASCII. So a message travels as one marked line of base64, and a long one as a
 * file whose name is on that line.
 */
export interface Wire {
  side: 'page' | 'helper';
  writeLine(line: string): void;
  /** Stores bytes where the other side can take them, and gives the name. */
  post(bytes: Uint8Array): Promise<string>;
  take(name: string): Promise<Uint8Array>;
  /** A line that is no message, such as a crash report. */
  onNoise?(line: string): void;
  onBroken(error: unknown): void;
}

export interface WirePort extends Port {
  /** Give it all that the terminal delivers, cut anywhere. */
  receive(text: string): void;
}

/** As base64 this stays under the 4,096 characters at which a terminal in line mode cuts its input. */
const MAX_INLINE = 2_800;
const MESSAGE = /@@(page|helper):(data|file):([\w+/=.-]*)@@/;

export function wirePort(wire: Wire): WirePort {
  const events = new EventTarget();
  let sending = Promise.resolve();
  let receiving = Promise.resolve();
  let partLine = '';
  let closed = false;

  async function send(bytes: Uint8Array): Promise<void> {
    if (closed) return;
    const body = bytes.length > MAX_INLINE ? `file:${await wire.post(bytes)}` : `data:${toBase64(bytes)}`;
    wire.writeLine(`@@${wire.side}:${body}@@\n`);
  }

  async function deliver(line: string): Promise<void> {
    const [, side, form, body = ''] = MESSAGE.exec(line) ?? [];
    if (closed || side === wire.side) return;
    if (!side) return wire.onNoise?.(line);
    const bytes = form === 'file' ? await wire.take(body) : fromBase64(body);
    events.dispatchEvent(Object.assign(new Event('message'), { data: decode(bytes) }));
  }

  return {
    postMessage(message) {
      const bytes = encode(message);
      sending = sending.then(() => send(bytes)).catch(wire.onBroken);
    },
    receive(text) {
      const lines = (partLine + text).split('\n');
      partLine = lines.pop() ?? '';
      for (const line of lines) receiving = receiving.then(() => deliver(line)).catch(wire.onBroken);
    },
    addEventListener: (type, listener) => events.addEventListener(type, listener),
    removeEventListener: (type, listener) => events.removeEventListener(type, listener),
    start() {},
    close: () => void (closed = true),
  };
}

/** A message is its byte arrays end to end, then JSON that points into them, then that JSON's length. */
function encode(message: unknown): Uint8Array {
  const arrays: Uint8Array[] = [];
  let size = 0;
  // `this[key]` is the value before toJSON, which would turn a Buffer into a list of numbers.
  const json = JSON.stringify(message, function (this: Record<string, unknown>, key, value) {
    const original = this[key];
    if (!(original instanceof Uint8Array)) return value;
    arrays.push(original);
    return { $bytes: [size, (size += original.length)] };
  });
  const text = new TextEncoder().encode(json);
  const bytes = new Uint8Array(size + text.length + 4);
  let offset = 0;
  for (const part of [...arrays, text]) {
    bytes.set(part, offset);
    offset += part.length;
  }
  new DataView(bytes.buffer).setUint32(offset, text.length);
  return bytes;
}

function decode(bytes: Uint8Array): unknown {
  const end = bytes.length - 4;
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(end);
  const copy = (from: number, to: number): Uint8Array => new Uint8Array(bytes.subarray(from, to));
  return JSON.parse(new TextDecoder().decode(copy(end - length, end)), (_, value) =>
    Array.isArray(value?.$bytes) ? copy(value.$bytes[0], value.$bytes[1]) : value,
  );
}
