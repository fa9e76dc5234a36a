import { bytesOf } from '../../common/encodings';
import { admittedPath, loosePath, OWN_FILES, sharedVersion } from '../../runtime/programs/git/own-files';
import { decode } from '../../runtime/shell/text';
import type { Entry } from '../harness/log/entry';
import { loadFiles, type FileTable } from '../harness/log/files';
import type { Log } from '../harness/log/log';
import type { FileChange, SandboxFiles } from '../sandbox/sandbox';
import type { Store } from '../store/store';
import { blobId, looseObject } from '../../runtime/programs/git/objects';

/** The changes that give git the admitted version of each of these files. Their other versions stay withheld. */
export async function admitToGit(
  admitted: FileChange[],
  files: Pick<SandboxFiles, 'read'>,
): Promise<FileChange[]> {
  const changed = new Map<string, Uint8Array>();
  for (const { path, node } of admitted) {
    if (node?.kind !== 'file') continue;
    const oid = blobId(node.bytes);
    for (const root of Array.from(path.matchAll(/^|(?<=\/)/g), ({ index }) => path.slice(0, index))) {
      const listPath = `${root}.git/${OWN_FILES.withheld}`;
      const list = await files.read(listPath);
      if (list?.kind !== 'file') continue;
      const lines = decode(changed.get(listPath) ?? list.bytes).split('\n');
      const inRepository = path.slice(root.length);
      const rest = lines.filter((line) => line !== oid && line !== sharedVersion(oid, inRepository));
      changed.set(listPath, bytesOf([admittedPath(inRepository), ...rest].join('\n')));
      if (lines.includes(oid))
        changed.set(`${root}.git/${loosePath(oid)}`, looseObject({ type: 'blob', bytes: node.bytes }));
    }
  }
  return [...changed].map(([path, bytes]) => ({ path, node: { kind: 'file', bytes, executable: false } }));
}

/** After the log has moved: a file that only another branch has admitted is withheld again, and so can be admitted again. */
export async function withholdAsOnBranch(store: Store, id: string, log: Log): Promise<void> {
  const admittedIn = (entries: readonly Entry[]): FileTable =>
    new Map(
      entries
        .flatMap((entry) => (entry.type === 'checkpoint' && entry.admitted ? entry.changes : []))
        .flatMap(({ path, record }) => (record?.kind === 'file' ? [[path, record] as const] : [])),
    );
  const here = admittedIn(log.history);
  const withheld = (await store.getSession(id))?.withheld ?? [];
  const elsewhere = [...admittedIn(log.entries)].filter(
    ([path]) => !here.has(path) && !withheld.includes(path),
  );
  await store.withhold(
    id,
    (await loadFiles(new Map(elsewhere), (hashes) => store.readBlobs(hashes))).changes,
  );
  await store.releaseWithheld(id, [...here.keys()]);
}
