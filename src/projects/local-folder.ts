import { readBytes } from '../../common/read-bytes';
import { isLayerPath } from '../harness/log/files';
import { historyOf } from '../harness/log/tree';
import { LIMITS } from '../sandbox/sandbox';
import { isNamed } from '../store/errors';
import type { FolderLink, Store } from '../store/store';
import type { Disk, Pair } from './folder-sync';
import { hashSoon } from './hashing';
import { mapFew } from '../../common/pace';
import { folderOf, nameOf } from './paths';
import { fromHandle, openedFile, type Opened } from './source';
import { surveyProject } from './survey';

/** Chromium's part of the File System Access API, which TypeScript does not describe. */
interface Permissions {
  queryPermission(options: { mode: Access }): Promise<PermissionState>;
  requestPermission(options: { mode: Access }): Promise<PermissionState>;
}
type Access = 'read' | 'readwrite';

/** Works on a session together with its folder, if it has one. The browser may ask the user first. */
export async function withFolder<Result>(
  store: Store,
  { id, access }: { id: string; access: Access },
  work: (pair: Pair) => Promise<Result>,
): Promise<Result | undefined> {
  const link = await store.readFolderLink(id);
  if (!link) return undefined;
  await reach(link.handle, access);
  const pair: Pair = {
    disk: diskOf(link),
    link,
    history: historyOf(await store.readEntries(id)),
    withheld: (await store.getSession(id))?.withheld ?? [],
    readBlob: async (hash) => (await store.readBlobs([hash]))[0],
    readLayer: () => store.readLayer(id),
    backUp: (files) => store.addBackup(id, files),
  };
  const result = await work(pair);
  await store.writeFolderLink(id, link);
  return result;
}

async function reach(handle: FileSystemDirectoryHandle & Partial<Permissions>, mode: Access): Promise<void> {
  let state = (await handle.queryPermission?.({ mode })) ?? 'granted';
  if (state === 'prompt')
    state = (await handle.requestPermission?.({ mode }).catch(() => undefined)) ?? state;
  if (state !== 'granted') {
    throw new Error(
      `The browser did not let Tabwright ${mode === 'read' ? 'read' : 'write to'} the folder ${handle.name}.`,
    );
  }
  // A folder that has gone must not pass for one in which every file was deleted.
  await handle
    .keys()
    .next()
    .catch(() => {
      throw new Error(`The folder ${handle.name} has been moved or deleted.`);
    });
}

function diskOf({ handle: root, seen, withIgnored }: FolderLink): Disk {
  async function folderAt(path: string, create = false): Promise<FileSystemDirectoryHandle> {
    if (path === '') return root;
    return (await folderAt(folderOf(path), create)).getDirectoryHandle(nameOf(path), { create });
  }
  async function handleAt(path: string, create = false): Promise<FileSystemFileHandle> {
    return (await folderAt(folderOf(path), create)).getFileHandle(nameOf(path), { create });
  }
  async function hashOfFile(path: string, { size, modified = 0, read }: Opened): Promise<string> {
    const before = seen.get(path);
    if (before?.size === size && before.modified === modified) return before.hash;
    if (size > LIMITS.fileBytes) throw new Error(`${path} has grown too large for the workspace.`);
    const hash = await hashSoon(await read());
    seen.set(path, { hash, size, modified });
    return hash;
  }
  /** What `list` has just seen. Finding each of thousands of files again would take seconds. */
  const listed = new Map<string, string>();

  return {
    async list() {
      const { found, problem } = await surveyProject(fromHandle(root), withIgnored ? ['ignored'] : []);
      if (problem) throw new Error(problem);
      await mapFew(
        found,
        async ({ path, opened }) => opened && listed.set(path, await hashOfFile(path, opened)),
      );
      return [...listed.keys()];
    },
    async hash(path) {
      try {
        return (
          listed.get(path) ?? (await hashOfFile(path, openedFile(await (await handleAt(path)).getFile())))
        );
      } catch (error) {
        if (isNamed(error, 'NotFoundError') || isNamed(error, 'TypeMismatchError')) return undefined;
        // The browser keeps some names from a page altogether.
        if (error instanceof TypeError) return undefined;
        throw error;
      }
    },
    read: async (path) => readBytes(await (await handleAt(path)).getFile()),
    async write(path, bytes) {
      if (isLayerPath(path.toLowerCase().replace(/\p{Cf}/gu, '')))
        throw new Error('.git and node_modules are never written.');
      const existing = await handleAt(path).catch(() => undefined);
      const handle = existing ?? (await handleAt(path, true));
      seen.delete(path);
      try {
        // The browser writes to a draft, and puts that in the file's place on closing.
        const file = await handle.createWritable();
        await file.write(bytes as Uint8Array<ArrayBuffer>);
        await file.close();
      } catch (error) {
        // An empty file would be read in as the user's edit.
        if (!existing) await this.remove(path).catch(() => {});
        throw error;
      }
    },
    async remove(path) {
      await (await folderAt(folderOf(path))).removeEntry(nameOf(path));
      seen.delete(path);
      // As in git, a folder goes with its last file. One that still holds something refuses.
      const folder = folderOf(path);
      if (folder) await this.remove(folder).catch(() => {});
    },
  };
}
