import { concat as copyTogether } from '../../common/bytes.ts';

// Tools work on strings, yet must not damage bytes that are not UTF-8. So such a byte travels as the lone
// surrogate U+DC00 + byte, and is written out as it came (Python's "surrogateescape").
const strictDecoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const encoder = new TextEncoder();
const RAW_BYTE = /([\udc80-\udcff])/u;

export function fromByte(byte: number): string {
  return String.fromCharCode(byte < 0x80 ? byte : 0xdc00 + byte);
}

export function decode(bytes: Uint8Array): string {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return decodeDamaged(bytes);
  }
}

function decodeDamaged(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length;) {
    const lead = bytes[at] ?? 0;
    const length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    const point = lead >= 0xc2 && lead <= 0xf4 ? codePointAt(bytes, at, length) : undefined;
    text += point === undefined ? fromByte(lead) : String.fromCodePoint(point);
    at += point === undefined ? 1 : length;
  }
  return text;
}

function codePointAt(bytes: Uint8Array, at: number, length: number): number | undefined {
  let point = (bytes[at] ?? 0) & (0x7f >> length);
  for (let i = 1; i < length; i++) {
    const byte = bytes[at + i] ?? 0;
    if ((byte & 0xc0) !== 0x80) return undefined;
    point = (point << 6) | (byte & 0x3f);
  }
  const overlong = point < (length === 4 ? 0x10000 : length === 3 ? 0x800 : 0x80);
  return overlong || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff) ? undefined : point;
}

export function encode(text: string): Uint8Array {
  if (!RAW_BYTE.test(text)) return encoder.encode(text);
  const pieces = text.split(RAW_BYTE);
  return concat(
    pieces.map((piece, i) => (i % 2 ? Uint8Array.of(piece.charCodeAt(0)) : encoder.encode(piece))),
  );
}

/** Most streams have one chunk, which needs no copy. */
export function concat(chunks: Uint8Array[]): Uint8Array {
  return (chunks.length === 1 && chunks[0]) || copyTogether(chunks);
}

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** The guess that grep, diff and git make. */
export function looksBinary(bytes: Uint8Array): boolean {
  return bytes.subarray(0, 8000).includes(0);
}

/** Lines without their ends. A last line counts whether or not it has one. */
export function splitLines(text: string, end = '\n'): string[] {
  const lines = text.split(end);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** Lines with their ends, so that joining them gives the text back. */
export function splitAfterNewlines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function joinLines(lines: string[], end = '\n'): string {
  return lines.length === 0 ? '' : lines.join(end) + end;
}

/** The order of the C.UTF-8 locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** As git and npm count, with no separator between the thousands. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
