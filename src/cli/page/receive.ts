import { joinBatches } from '../../../common/batches';
import { isPackagePath } from '../../../common/package-path';
import type { FileChange } from '../../sandbox/sandbox';
import { unpack } from '../pack';
import type { Routes } from '../protocol';

/** Not every version of TypeScript's library knows `min`. */
interface FillingReader extends ReadableStreamBYOBReader {
  read<View extends ArrayBufferView>(
    view: View,
    options?: { min?: number },
  ): Promise<ReadableStreamReadResult<View>>;
}

/** The folder, as the command line reads it from the disk just then. Its packages come last. */
export async function* receiveBatches(routes: Routes): AsyncGenerator<FileChange[]> {
  const { body } = await fetch(routes.files, { cache: 'no-store' });
  if (!body) return;
  const reader = body.getReader({ mode: 'byob' }) as FillingReader;
  let room = new ArrayBuffer(4);

  /** One buffer serves for all, as `unpack` copies each file out of it. */
  async function read(length: number): Promise<Uint8Array | undefined> {
    const view = new Uint8Array(room.byteLength < length ? new ArrayBuffer(length * 1.25) : room, 0, length);
    const { value } = await reader.read(view, { min: length });
    if (value) room = value.buffer;
    return value?.length === length ? value : undefined;
  }

  try {
    for (let head; (head = await read(4));) {
      const batch = await read(new DataView(head.buffer).getUint32(0, true));
      if (!batch) throw new Error('The folder did not arrive whole.');
      yield unpack(batch);
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}

export const receiveFiles = (routes: Routes): Promise<FileChange[]> => joinBatches(receiveBatches(routes));

/** The project's own files at once, and its packages as they are asked for. */
export async function receiveProject(
  routes: Routes,
): Promise<{ files: FileChange[]; packages: AsyncGenerator<FileChange[]>; close(): Promise<unknown> }> {
  const batches = receiveBatches(routes);
  const files: FileChange[] = [];
  const first: FileChange[] = [];
  for (let next; first.length === 0 && !(next = await batches.next()).done;) {
    for (const file of next.value) (isPackagePath(file.path) ? first : files).push(file);
  }
  async function* packages(): AsyncGenerator<FileChange[]> {
    yield first.splice(0);
    yield* batches;
  }
  return { files, packages: packages(), close: () => batches.return(undefined) };
}
