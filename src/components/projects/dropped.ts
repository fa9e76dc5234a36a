import { fromEntry, fromHandle, openedFile, type Source } from '../../projects/source';

export interface Dropped {
  source: Source;
  /** For a file, as opposed to a folder. */
  file?: File;
}

export function carriesFiles(event: DragEvent): boolean {
  return event.dataTransfer?.types.includes('Files') ?? false;
}

/** Call this before any await: the browser empties a drop as soon as its event is over. */
export async function readDrop(event: DragEvent): Promise<Dropped[]> {
  const items = [...(event.dataTransfer?.items ?? [])].filter(({ kind }) => kind === 'file');
  return (await Promise.all(items.map(readItem))).flat();
}

type Item = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> };

async function readItem(item: Item): Promise<Dropped[]> {
  const entry = item.webkitGetAsEntry();
  if (entry?.isDirectory) {
    const handle = isSecureContext ? await item.getAsFileSystemHandle?.().catch(() => null) : null;
    return [{ source: handle ? fromHandle(handle as FileSystemDirectoryHandle) : fromEntry(entry) }];
  }
  const file = item.getAsFile();
  return file
    ? [{ file, source: { kind: 'file', name: file.name, open: async () => openedFile(file) } }]
    : [];
}
