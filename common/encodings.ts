export function bytesOf(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** Text that encodes back to exactly these bytes, a byte order mark included. Undefined for anything else. */
export function exactText(bytes: Uint8Array): string | undefined {
  try {
    return bytes.includes(0)
      ? undefined
      : new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** UTF-8, unless the bytes start with the mark of the UTF-16 that PowerShell writes. */
export function encodingOf([first, second]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

/** For reading only: a file's text with `\n` endings and no mark, whichever editor saved it. */
export function readableText(bytes: Uint8Array): string {
  return withoutBom(decodeAny(bytes)).replace(/(?<!\r)\r+\n|\r/g, '\n');
}

function decodeAny(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: encoding === 'utf-8' }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

/** Half of an emoji is not valid Unicode, and some servers refuse the whole request for it. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\uFFFD');
}

/** Windows editors start a file with a byte order mark, which no parser expects. */
export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, '');
