import { readBytes } from '../../common/read-bytes';
import { folderOf, nameOf } from './paths';

/** A project as it is offered, by a picker, a drop or a zip. Nothing is read until it is asked for. */
export type Source = SourceFolder | SourceFile;

export interface SourceFolder {
  kind: 'folder';
  name: string;
  list(): Promise<Source[]>;
  /** Where the browser lets a page come back to the folder, and write to it. */
  handle?: FileSystemDirectoryHandle;
}

interface SourceFile {
  kind: 'file';
  name: string;
  open(): Promise<Opened>;
}

export interface Opened {
  size: number;
  modified?: number;
  /** A symlink's contents are its target. */
  type?: 'executable' | 'symlink';
  read(): Promise<Uint8Array>;
}

export function openedFile(file: File): Opened {
  return { size: file.size, modified: file.lastModified, read: () => readBytes(file) };
}

export function fromHandle(handle: FileSystemDirectoryHandle): SourceFolder {
  async function list(): Promise<Source[]> {
    const sources: Source[] = [];
    for await (const child of handle.values()) {
      const open = (): Promise<Opened> => (child as FileSystemFileHandle).getFile().then(openedFile);
      if (child.kind === 'directory') sources.push(fromHandle(child as FileSystemDirectoryHandle));
      else sources.push({ kind: 'file', name: child.name, open });
    }
    return sources;
  }
  return { kind: 'folder', name: handle.name, handle, list };
}

/** What a drop gives in browsers that have no handles. */
export function fromEntry(entry: FileSystemEntry): Source {
  const { name } = entry;
  if (entry.isFile) {
    const file = (): Promise<File> =>
      new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return { kind: 'file', name, open: () => file().then(openedFile) };
  }
  async function list(): Promise<Source[]> {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const sources: Source[] = [];
    // Each call gives at most a hundred.
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
      if (batch.length === 0) return sources;
      sources.push(...batch.map(fromEntry));
    }
  }
  return { kind: 'folder', name, list };
}

export function folderOfSources(name: string, sources: Source[]): SourceFolder {
  return { kind: 'folder', name, list: async () => sources };
}

/** A tree from a flat list. An item with no contents is a folder; of two files with one path, the later wins. */
export function fromPaths(name: string, items: { path: string; opened?: Opened }[]): SourceFolder {
  const folders = new Map<string, Map<string, Source>>();
  const childrenOf = (path: string): Map<string, Source> => {
    const known = folders.get(path);
    if (known) return known;
    const children = new Map<string, Source>();
    folders.set(path, children);
    const folder: Source = { kind: 'folder', name: nameOf(path), list: async () => [...children.values()] };
    // Kept apart from a file of the same name, so that the clash is reported and neither is dropped unseen.
    if (path) childrenOf(folderOf(path)).set(`${folder.name}/`, folder);
    return children;
  };
  for (const { path, opened } of items) {
    if (!opened) childrenOf(path);
    else childrenOf(folderOf(path)).set(path, { kind: 'file', name: nameOf(path), open: async () => opened });
  }
  return folderOfSources(name, [...childrenOf('').values()]);
}

/** What a file input gives. For a chosen folder, each path starts with that folder's name. */
export function fromFiles(files: File[]): SourceFolder {
  const name = files[0]?.webkitRelativePath?.split('/')[0] ?? '';
  const pathOf = (file: File): string => (name ? file.webkitRelativePath.slice(name.length + 1) : file.name);
  return fromPaths(
    name || 'project',
    files.map((file) => ({ path: pathOf(file), opened: openedFile(file) })),
  );
}
