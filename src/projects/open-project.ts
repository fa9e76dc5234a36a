import { inBatches } from '../../common/batches';
import { bytesOf, exactText } from '../../common/encodings';
import { filesOf } from '../harness/log/files';
import { isPackagePath } from '../../common/package-path';
import type { Settings } from '../harness/settings';
import type { FileChange } from '../sandbox/sandbox';
import type { FolderLink, SessionRecord, Store } from '../store/store';
import { hashSoon } from './hashing';
import { createSession } from './new-session';
import type { SourceFolder } from './source';
import { readSurveyed, type Extra, type Found, type Skipped, type Survey } from './survey';

export interface Offer {
  source: SourceFolder;
  origin: 'folder' | 'zip' | 'link';
  runtime?: Settings['runtime'];
}

/** Reads what was surveyed into a new session, and ties that to its folder where the browser allows. */
export async function openProject(
  store: Store,
  { source, origin, runtime = 'auto' }: Offer,
  { found, wanted, skipped: unwanted }: Pick<Survey, 'found' | 'skipped'> & { wanted: Extra[] },
  onProgress?: (done: number) => void,
): Promise<{ record: SessionRecord; skipped: Skipped[] }> {
  let done = 0;
  const read = (some: Found[]): ReturnType<typeof readSurveyed> =>
    readSurveyed(some, () => onProgress?.(++done));
  const { files, skipped } = await read(found.filter(({ path }) => !isPackagePath(path)));
  async function* packages(): AsyncGenerator<FileChange[]> {
    const all = found.filter(({ path }) => isPackagePath(path));
    for (const batch of inBatches(all, ({ opened }) => opened?.size ?? 0)) {
      const more = await read(batch);
      skipped.push(...more.skipped);
      yield more.files;
    }
  }
  // A stranger's code gets an open network only when the user moves it there.
  const settings = { runtime: origin === 'link' ? 'embedded' : runtime };
  const record = await createSession(store, {
    project: source.name,
    origin,
    files: origin === 'folder' ? files.map(distrustModes) : files,
    packages: packages(),
    skipped: [...unwanted, ...skipped].map(({ path }) => path),
    settings,
  });
  if (!source.handle) return { record, skipped };

  const agreed = new Map<string, string>();
  for (const [path, file] of filesOf(await store.readEntries(record.id))) {
    if (file.kind === 'file') agreed.set(path, file.hash);
  }
  for (const { path, node } of await store.readWithheld(record.id, record.withheld)) {
    if (node?.kind === 'file') agreed.set(path, await hashSoon(node.bytes));
  }
  const seen: FolderLink['seen'] = new Map();
  for (const { path, opened } of found) {
    const hash = agreed.get(path);
    if (hash && opened) seen.set(path, { hash, size: opened.size, modified: opened.modified ?? 0 });
  }
  const withIgnored = wanted.includes('ignored');
  await store.writeFolderLink(record.id, { handle: source.handle, withIgnored, agreed, readIn: [], seen });
  return { record, skipped };
}

/** A browser hides a folder's executable bits, so git would report every script as changed, and commit that. */
function distrustModes(file: FileChange): FileChange {
  const { path, node } = file;
  if (node?.kind !== 'file' || !/(^|\/)\.git\/config$/.test(path)) return file;
  const config = exactText(node.bytes)?.replace(/^([ \t]*filemode *= *)true/im, '$1false');
  return config === undefined ? file : { path, node: { ...node, bytes: bytesOf(config) } };
}
