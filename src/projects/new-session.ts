import { shortened } from '../../common/words';
import { fromLatin1, toLatin1 } from '../../common/bytes';
import type { HashedBytes } from '../harness/log/blob';
import type { Draft, FileRecord } from '../harness/log/entry';
import { isLayerPath, type RecordChange } from '../harness/log/files';
import { Log } from '../harness/log/log';
import { looksSecret } from '../harness/policy/secrets';
import { Settings } from '../harness/settings';
import type { FileChange, FileNode } from '../sandbox/sandbox';
import { bytesIn } from '../store/layer';
import type { SessionRecord, Store } from '../store/store';
import { hashSoon } from './hashing';
import { tooLarge } from './limits';
import { byPath, describeBadPath, foldersAbove, isPlainPath } from './paths';

export interface SessionStart extends Pick<SessionRecord, 'project' | 'origin'> {
  files: FileChange[];
  /** More of `node_modules`, stored a batch at a time. Whoever gives them has seen to it that they fit. */
  packages?: AsyncIterable<FileChange[]>;
  settings?: Partial<Settings>;
  /** Secret-looking files that go into the workspace all the same. */
  admit?: string[] | 'all';
  /** What the project also holds, and is not among `files`. A folder's path ends with a slash. */
  skipped?: string[];
  title?: string;
  link?: Draft<'link'>;
}

/** Stores a session that holds its settings and these files, and nothing else yet. */
export async function createSession(store: Store, start: SessionStart): Promise<SessionRecord> {
  const { project, origin, title = '', admit = [], skipped = [] } = start;
  const files = withFolders(start.files);
  const problem = tooLarge(files.length, bytesIn(files));
  if (problem) throw new Error(problem);

  const isWithheld = (path: string): boolean =>
    admit !== 'all' && isSecretPath(path) && !admit.includes(path);
  const withheld = files.filter(({ path, node }) => node.kind === 'file' && isWithheld(path));
  const inLayer = files.filter(({ path }) => isLayerPath(path));
  let layer = admit === 'all' ? inLayer : inLayer.map(withoutCredentials);
  if (admit !== 'all' && layer.some(({ path }) => /(^|\/)\.git\//.test(path))) {
    const { withholdHistory } = await import('./git/withhold-history');
    layer = withFolders(await withholdHistory(layer, withheld, isWithheld)).filter(({ path }) =>
      isLayerPath(path),
    );
  }
  const apart = new Set([...withheld, ...inLayer]);

  const blobs: HashedBytes[] = [];
  const recordOf = async (node: FileNode): Promise<FileRecord> => {
    if (node.kind !== 'file') return node;
    const hash = await hashSoon(node.bytes);
    blobs.push({ hash, bytes: node.bytes });
    return { kind: 'file', hash, size: node.bytes.length, executable: node.executable };
  };
  const changes: RecordChange[] = await Promise.all(
    files
      .filter((file) => !apart.has(file))
      .map(async ({ path, node }) => ({ path, record: await recordOf(node) })),
  );

  const log = new Log();
  log.append({ type: 'config', settings: Settings.parse(start.settings ?? {}) });
  log.append({
    type: 'checkpoint',
    by: 'import',
    changes,
    leftOut: [...withheld.map(({ path }) => path), ...skipped],
  });
  if (start.link) log.append(start.link);
  const entries = [...log.entries];
  const record = await store.createSession({ title, project, origin, entries, blobs, layer, withheld });
  return start.packages ? addPackages(store, record, start.packages, admit === 'all') : record;
}

/** If any of it fails, there is no session. */
async function addPackages(
  store: Store,
  record: SessionRecord,
  packages: AsyncIterable<FileChange[]>,
  admitsAll: boolean,
): Promise<SessionRecord> {
  const { id } = record;
  try {
    let token: string | undefined;
    for await (const batch of packages) {
      const bad = batch.find(({ path }) => !isPlainPath(path));
      if (bad) throw new Error(`The project has the path ${describeBadPath(bad.path)}.`);
      if (batch.length === 0) continue;
      token ??= await store.claim(id);
      const layer = admitsAll ? batch : batch.map(withoutCredentials);
      await store.append(id, token, { entries: [], blobs: [], layer });
    }
    return (await store.getSession(id)) ?? record;
  } catch (error) {
    await store.eraseSession(id);
    throw error;
  }
}

/** A package's own sample keys are no secret of the user's. */
export function isSecretPath(path: string): boolean {
  return !isLayerPath(path) && looksSecret(path);
}

export function isSecret({ path, node }: FileChange): boolean {
  return node?.kind === 'file' && isSecretPath(path);
}

/** A clone may keep a token in its remote's URL or, on a build server, in a header. */
export function withoutCredentials({ path, node }: FileChange): FileChange {
  const config =
    node?.kind === 'file' && /(^|\/)\.git\/(.+\/)?(config|FETCH_HEAD)$/.test(path) && toLatin1(node.bytes);
  if (!config) return { path, node };
  const clean = config
    .replace(/(https?:\/\/)[^/\s@]+@/gi, '$1')
    .replace(/^[ \t]*extraheader\s*=.*\n?/gim, '');
  return { path, node: { ...node, bytes: fromLatin1(clean) } };
}

/** Sorted, with every parent folder named. */
function withFolders(files: FileChange[]): { path: string; node: FileNode }[] {
  const nodes = new Map<string, FileNode>();
  for (const { path, node } of files) {
    if (!node) continue;
    if ((nodes.get(path) ?? node).kind !== node.kind)
      throw new Error(`The project has two things named ${shortened(path, 200)}.`);
    nodes.set(path, node);
  }
  for (const path of [...nodes.keys()]) {
    if (!isPlainPath(path)) throw new Error(`The project has the path ${describeBadPath(path)}.`);
    for (const folder of foldersAbove(path)) {
      const node = nodes.get(folder);
      if (!node) nodes.set(folder, { kind: 'folder' });
      else if (node.kind !== 'folder')
        throw new Error(
          `${shortened(path, 200)} lies inside ${shortened(folder, 200)}, which is not a folder.`,
        );
    }
  }
  return [...nodes].map(([path, node]) => ({ path, node })).sort(byPath);
}
