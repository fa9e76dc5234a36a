import { toBase64 } from '../../../common/bytes';
import { bytesOf, readableText } from '../../../common/encodings';
import { blobsOf, type Entry, type EntryOf } from '../../harness/log/entry';
import type { LinkContents } from './link-contents';

type Run = Pick<LinkContents<object>, 'branches' | 'blobs'>;

const LEFT_OUT = '[The screenshot was left out of this link.]';

const isScreenshot = (entry: Entry): entry is EntryOf<'result'> =>
  entry.type === 'result' && entry.details.page !== undefined && entry.images !== undefined;

export const screenshotsIn = ({ branches }: Run): EntryOf<'result'>[] =>
  branches.flatMap(({ history }) => history.filter(isScreenshot));

/** No secret can be found in a picture, or taken out of it. Each is in its result, and in the requests that followed. */
export function withoutScreenshots(run: Run): Run {
  const pictures = screenshotsIn(run)
    .flatMap(({ images = [] }) => images)
    .flatMap(({ hash }) => run.blobs.get(hash) ?? [])
    .map((bytes) => toBase64(bytes));
  if (pictures.length === 0) return run;
  const cleaned = (json: string): string =>
    pictures.reduce((text, picture) => text.replaceAll(picture, LEFT_OUT), json);

  const blobs = new Map<string, Uint8Array>();
  function without(entry: Entry): Entry {
    const kept: Entry = isScreenshot(entry)
      ? { ...entry, text: `${entry.text}\n${LEFT_OUT}`, images: undefined }
      : entry.type === 'request'
        ? { ...entry, body: JSON.parse(cleaned(JSON.stringify(entry.body))) }
        : entry;
    for (const hash of blobsOf(kept)) {
      const bytes = run.blobs.get(hash);
      if (bytes && !blobs.has(hash))
        blobs.set(hash, kept.type === 'request' ? bytesOf(cleaned(readableText(bytes))) : bytes);
    }
    return kept;
  }
  return {
    branches: run.branches.map((branch) => ({ ...branch, history: branch.history.map(without) })),
    blobs,
  };
}
