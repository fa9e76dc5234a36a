import { decodeText } from '../../../common/encodings';
import { hashOf, type ReadBlob } from '../../harness/log/blob';
import type { EntryOf } from '../../harness/log/entry';
import type { FileTable } from '../../harness/log/files';
import { workspacePath } from './locate';
import { pageOf } from './page';

type Attachments = NonNullable<EntryOf<'user'>['attachments']>;

/** `@src/cart.js`, or `@"my notes.md"`. Not the `@` of an address. */
const MENTION = /(?<![\w@])@(?:"([^"\n]+)"|(\S+))/g;

/** Each `@name` in a message, as the paths that it may mean: with the punctuation after it, and without. */
export function mentionsIn(message: string): string[][] {
  return [...message.matchAll(MENTION)].map(([, quoted, bare = '']) =>
    (quoted ? [quoted] : [bare, bare.replace(/[.,;:!?)\]'"`]+$/, '')]).map(
      (name) => workspacePath(name) ?? name,
    ),
  );
}

/** The files that a message names with `@`, sharing `limit` characters. A name that is no file stays a word. */
export async function attachmentsOf(
  message: string,
  files: FileTable,
  readBlob: ReadBlob,
  limit: number,
): Promise<Attachments> {
  const named = mentionsIn(message).flatMap((spellings) => spellings.find((path) => files.has(path)) ?? []);

  const paths = [...new Set(named)];
  const attachments: Attachments = [];
  for (const path of paths) {
    const record = files.get(path);
    const bytes = record?.kind === 'file' ? await readBlob(record.hash) : undefined;
    const text = bytes
      ? (decodeText(bytes)?.text ?? `[A binary file of ${bytes.length} bytes.]`)
      : [...files.keys()].filter((below) => below.startsWith(`${path}/`)).join('\n');
    attachments.push({ path, text: pageOf(text, {}, limit / paths.length), seen: bytes && hashOf(bytes) });
  }
  return attachments;
}
