import { Zip, ZipDeflate, ZipPassThrough } from 'fflate';
import { bytesOf } from '../../../common/encodings';
import type { FileChange, FileNode } from '../../sandbox/sandbox';
import { yieldToEventLoop } from '../../../common/pace';
import { byPath } from '../paths';

const UNIX = 3;

/** With executable bits, links and empty folders, as `unzip` restores them. */
export async function zipOf(files: FileChange[]): Promise<Blob> {
  const parts: BlobPart[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    parts.push(chunk as BlobPart);
  });
  for (const { path, node } of files.toSorted(byPath)) {
    if (!node) continue;
    const entry =
      node.kind === 'file'
        ? new ZipDeflate(path)
        : new ZipPassThrough(node.kind === 'folder' ? `${path}/` : path);
    entry.os = UNIX;
    entry.attrs = (modeOf(node) << 16) >>> 0;
    zip.add(entry);
    entry.push(contentsOf(node), true);
    await yieldToEventLoop();
  }
  zip.end();
  return new Blob(parts, { type: 'application/zip' });
}

export function modeOf(node: FileNode): number {
  if (node.kind === 'file') return node.executable ? 0o100755 : 0o100644;
  return node.kind === 'symlink' ? 0o120777 : 0o40755;
}

/** To a zip and to git alike, a link's contents are its target. */
export function contentsOf(node: FileNode): Uint8Array {
  return node.kind === 'file' ? node.bytes : bytesOf(node.kind === 'symlink' ? node.target : '');
}
