import { concat, sameBytes } from './bytes';
import { bytesOf, exactText, UNREADABLE, withoutBom, type TextFile } from './encodings';

type Encoder = (text: string) => Uint8Array;

const MULTI_BYTE = ['gbk', 'gb18030', 'big5', 'euc-jp', 'iso-2022-jp', 'shift_jis', 'euc-kr'];
const UNREADABLE_RUN = /\uFFFD+/g;

/** Whether the file has bytes that are not valid in the encoding that it was read in. */
export function hasUnreadableBytes({ bytes, text, encoding }: TextFile): boolean {
  return text.includes(UNREADABLE) && (encoding !== 'utf-8' || exactText(bytes) === undefined);
}

/**
 * The bytes of `file` once its text is `changed`: the same encoding and mark, and the same bytes wherever the
 * text is the same. Where that cannot be done, it throws and names the cause. `howToChoose` ends the errors
 * that choosing another encoding would mend.
 */
export async function encodeText(file: TextFile, changed: string, howToChoose: string): Promise<Uint8Array> {
  const name = file.encoding.toUpperCase();
  const refuse = (cause: string): never => {
    throw new Error(`${cause}, so nothing was changed. ${howToChoose}`);
  };
  const mark = file.bom ? '\uFEFF' : '';
  const [before, after] = [mark + file.text, file.bom ? mark + withoutBom(changed) : changed];

  if (file.encoding === 'utf-8' && hasUnreadableBytes(file)) {
    const known = new Set(before);
    const added = file.chosen ? undefined : after.match(/\P{ASCII}/gu)?.find((each) => !known.has(each));
    if (added) refuse(`This file is not valid UTF-8, and "${added}" cannot be added to an unknown encoding`);
    return (
      keepingUnreadableBytes(file.bytes, before, after) ??
      refuse(`This file is not valid UTF-8, and the change adds or removes some of its unreadable bytes (�)`)
    );
  }

  const encode = await encoderFor(file.encoding);
  const original = tryEncoding(encode, before);
  if (!original || !sameBytes(original, file.bytes))
    refuse(`Saving this file as ${name} would alter bytes outside the change`);
  const bytes = tryEncoding(encode, after);
  if (bytes) return bytes;
  const beyond = [...new Set(after)].find((each) => !tryEncoding(encode, each));
  throw new Error(`This file is ${name}, which cannot hold "${beyond}", so nothing was changed.`);
}

async function encoderFor(encoding: string): Promise<Encoder> {
  if (encoding === 'utf-8') return bytesOf;
  if (encoding.startsWith('utf-16')) {
    const { utf16fromString } = await import('@exodus/bytes/utf16.js');
    return (text) =>
      encoding === 'utf-16le' ? utf16fromString(text, 'uint8-le') : utf16fromString(text, 'uint8-be');
  }
  return MULTI_BYTE.includes(encoding)
    ? (await import('@exodus/bytes/multi-byte.js')).createMultibyteEncoder(encoding)
    : (await import('@exodus/bytes/single-byte.js')).createSinglebyteEncoder(encoding);
}

function tryEncoding(encode: Encoder, text: string): Uint8Array | undefined {
  try {
    return encode(text);
  } catch {
    return undefined;
  }
}

/** Each � gets back the bytes that it stood for. They all look alike, so all must be left, or none. */
function keepingUnreadableBytes(bytes: Uint8Array, before: string, after: string): Uint8Array | undefined {
  if (!after.includes(UNREADABLE)) return bytesOf(after);
  if (String(before.match(UNREADABLE_RUN)) !== String(after.match(UNREADABLE_RUN))) return undefined;

  const decoder = new TextDecoder();
  const pieces = before.split(UNREADABLE);
  let at = 0;
  return concat(
    after.split(UNREADABLE).flatMap((piece, index) => {
      const start = at + bytesOf(pieces[index] ?? '').length;
      // One � stands for up to three bytes. After the last piece there is none.
      const length = [3, 2, 1].find((n) => decoder.decode(bytes.subarray(start, start + n)) === UNREADABLE);
      at = start + (length ?? 0);
      return [bytesOf(piece), bytes.subarray(start, at)];
    }),
  );
}
