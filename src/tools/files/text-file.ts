import { fromLatin1, toLatin1 } from '../../../common/bytes';
import { encodingOf } from '../../../common/encodings';

export interface TextFile {
  /** Without its byte order mark. */
  text: string;
  /** Whether it had such a mark. */
  marked: boolean;
  /** Writes text back the way this file was saved: the same encoding, and the same mark. */
  encode(text: string): Uint8Array;
}

const BOM = '\uFEFF';

/** Undefined for a binary file. */
export function decodeText(bytes: Uint8Array): TextFile | undefined {
  const encoding = encodingOf(bytes);
  if (encoding !== 'utf-8') return utf16(bytes, encoding);
  if (bytes.subarray(0, 8_000).includes(0)) return undefined;
  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
    const mark = text.startsWith(BOM) ? BOM : '';
    return {
      text: text.slice(mark.length),
      marked: mark !== '',
      encode: (changed) => new TextEncoder().encode(mark + changed),
    };
  } catch {
    return singleByte(bytes);
  }
}

function utf16(bytes: Uint8Array, encoding: 'utf-16le' | 'utf-16be'): TextFile {
  return {
    text: new TextDecoder(encoding).decode(bytes),
    marked: true,
    encode(changed) {
      const text = BOM + changed;
      const view = new DataView(new ArrayBuffer(text.length * 2));
      for (let at = 0; at < text.length; at++)
        view.setUint16(at * 2, text.charCodeAt(at), encoding === 'utf-16le');
      return new Uint8Array(view.buffer);
    },
  };
}

/** One character a byte. Whichever old encoding it really is, the bytes outside an edit stay as they were. */
function singleByte(bytes: Uint8Array): TextFile {
  return {
    text: toLatin1(bytes),
    marked: false,
    encode(changed) {
      const beyond = /[\u0100-\u{10ffff}]/u.exec(changed);
      if (beyond)
        throw new Error(`This file is not UTF-8 and cannot hold "${beyond[0]}", so nothing was changed.`);
      return fromLatin1(changed);
    },
  };
}
