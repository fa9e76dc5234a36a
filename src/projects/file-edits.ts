import { changesBetween, isLayerPath, loadFiles, type FileTable } from '../harness/log/files';
import type { FileChange } from '../sandbox/sandbox';
import { isSecret } from './new-session';
import { foldersAbove, isPlainPath, isWithin } from './paths';
import type { Store } from '../store/store';

/** The path that the user meant by what they typed. Throws if nothing new can be put there. */
export function freePath(typed: string, files: FileTable): string {
  const path = typed.replaceAll('\\', '/').replace(/^(\/workspace\/|\.?\/)|\/+$/g, '');
  if (!isPlainPath(path)) throw new Error('Give a path inside the project, such as src/cart.js.');
  if (isLayerPath(path))
    throw new Error('node_modules and .git are not shown here. Use the terminal for those.');
  if (files.has(path)) throw new Error(`There already is a ${path}.`);
  const file = foldersAbove(path).find((folder) => (files.get(folder)?.kind ?? 'folder') !== 'folder');
  if (file) throw new Error(`${file} is not a folder.`);
  return path;
}

/** A path and all below it, packages and git history included, as the changes that would make it again. */
export async function copyOf(
  path: string,
  files: FileTable,
  store: Store,
  session: string,
): Promise<FileChange[]> {
  const within = new Map([...files].filter(([other]) => isWithin(other, path)));
  const { changes, missing } = await loadFiles(within, store.readBlobs);
  if (missing.length > 0)
    throw new Error(`The stored contents of ${missing[0]} are missing from this browser.`);
  const layer = files.get(path)?.kind === 'folder' ? await store.readLayer(session) : [];
  return [...changes, ...layer.filter((file) => isWithin(file.path, path))];
}

export function moved(copy: FileChange[], from: string, to: string): FileChange[] {
  if (isWithin(to, from)) throw new Error('A folder cannot be moved into itself.');
  return [
    { path: from, node: null },
    ...copy.map(({ path, node }) => ({ path: to + path.slice(from.length), node })),
  ];
}

/** Of files that the user brings in: those that change the project, and the new secrets, which are withheld. */
export function additionsOf(
  files: FileChange[],
  before: FileTable,
): { added: FileChange[]; secrets: FileChange[] } {
  const clash = files.find(({ path, node }) => (before.get(path)?.kind ?? node?.kind) !== node?.kind);
  if (clash) throw new Error(`${clash.path} is already there, as another kind of thing. Nothing was added.`);
  const secrets = files.filter((file) => isSecret(file) && !before.has(file.path));
  const added = files.filter(
    (file) => !secrets.includes(file) && !(file.node?.kind === 'folder' && before.has(file.path)),
  );
  return { added, secrets };
}

/** Refuses to undo an edit once any of its paths has changed again, since that change would be lost. */
export function checkUndo(paths: string[], afterEdit: FileTable, now: FileTable): void {
  const touched = new Set(paths);
  const later = changesBetween(afterEdit, now).find(({ path }) =>
    [path, ...foldersAbove(path)].some((part) => touched.has(part)),
  );
  if (later) throw new Error(`${later.path} has changed since. Rewind to get the earlier state back.`);
}
