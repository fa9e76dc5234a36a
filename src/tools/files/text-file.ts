import { encodeText, hasUnreadableBytes } from '../../../common/encode-text';
import { decodeText, type TextFile } from '../../../common/encodings';
import type { EntryOf } from '../../harness/log/entry';
import type { Log } from '../../harness/log/log';

const HOW_TO_CHOOSE = 'Read it with its encoding, such as windows-1252 or gbk, and edits will use that too.';

/** A file's text, in the encoding that the model last named for that path. Undefined for a binary file. */
export function openText(log: Log, path: string, bytes: Uint8Array, encoding?: string): TextFile | undefined {
  const named = log.history.findLast(
    (entry): entry is EntryOf<'result'> =>
      entry.type === 'result' && !!entry.details.encoding && entry.details.path === path,
  );
  const plain = decodeText(bytes, encoding);
  // A file that has since been converted to UTF-8 is no longer in the encoding that was named.
  const isUtf8 = plain && !hasUnreadableBytes(plain) && /\P{ASCII}/u.test(plain.text);
  return encoding || !named || isUtf8 ? plain : decodeText(bytes, named.details.encoding);
}

export const saveText = (file: TextFile, changed: string): Promise<Uint8Array> =>
  encodeText(file, changed, HOW_TO_CHOOSE);

/** A line to put under what is shown of a file, or nothing. */
export function encodingNote(file: TextFile): string {
  if (!hasUnreadableBytes(file)) return '';
  return `\n[Bytes that are not valid ${file.encoding.toUpperCase()} are shown as �. ${HOW_TO_CHOOSE}]`;
}
