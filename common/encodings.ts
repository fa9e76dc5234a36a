import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding-browser.js';

/** A file as text. `encodeText` turns a changed text back into bytes of the same kind. */
export interface TextFile {
  bytes: Uint8Array;
  /** Without a byte order mark. Bytes that mean nothing in the encoding are `UNREADABLE`. */
  text: string;
  encoding: string;
  bom: boolean;
  /** Whether somebody chose the encoding. */
  chosen: boolean;
}

export const UNREADABLE = '\uFFFD';

/** As far as git looks. */
const BINARY_CHECK_BYTES = 8_000;

/**
 * Decodes as the Encoding Standard says: by the byte order mark, else in the chosen encoding, else as UTF-8.
 * Nothing is guessed, since a wrong guess would be written back. Undefined for a binary file.
 */
export function decodeText(bytes: Uint8Array, chosen?: string): TextFile | undefined {
  const marked = getBOMEncoding(bytes);
  const encoding = marked ?? normalizeEncoding(chosen ?? 'utf-8');
  if (!encoding || encoding === 'replacement')
    throw new Error(`"${chosen}" is not a known encoding. Try windows-1252, gbk, shift_jis or euc-kr.`);
  if (!encoding.startsWith('utf-16') && bytes.subarray(0, BINARY_CHECK_BYTES).includes(0)) return undefined;
  const text = legacyHookDecode(bytes, encoding);
  return { bytes, text, encoding, bom: marked !== null, chosen: chosen !== undefined };
}

/** For reading only: a file's text with `\n` endings and no mark, whichever editor saved it. */
export function readableText(bytes: Uint8Array, unmarked = 'utf-8'): string {
  return legacyHookDecode(bytes, unmarked).replace(/(?<!\r)\r+\n|\r/g, '\n');
}

/** For a file that is read a piece at a time. */
export function decoderFor(start: Uint8Array): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8');
}

export function bytesOf(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** For formats that hold UTF-8 as text and all else as binary: the text that `bytesOf` turns into these bytes. */
export function exactText(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0)
      ? undefined
      : new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Half of an emoji is not valid Unicode, and some servers refuse the whole request for it. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, UNREADABLE);
}

/** Windows editors start a file with a byte order mark, which no parser expects. */
export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, '');
