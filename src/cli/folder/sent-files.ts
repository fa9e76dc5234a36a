import { createHash } from 'node:crypto';
import type { FileChange, FileNode } from '../../sandbox/sandbox';

/** What the sandbox was given, by hash: enough to tell later whether a path is still that, without a copy. */
export class SentFiles {
  readonly #fingerprints = new Map<string, string | undefined>();

  constructor(files: Iterable<FileChange> = []) {
    for (const file of files) this.add(file);
  }

  add({ path, node }: FileChange): void {
    this.#fingerprints.set(path, fingerprintOf(node));
  }

  forget(path: string): void {
    this.#fingerprints.delete(path);
  }

  has(path: string): boolean {
    return this.#fingerprints.has(path);
  }

  isFolder(path: string): boolean {
    return this.#fingerprints.get(path) === 'folder';
  }

  /** No node matches a path that was not sent. */
  matches(path: string, node: FileNode | null | undefined): boolean {
    return this.#fingerprints.get(path) === fingerprintOf(node);
  }
}

function fingerprintOf(node: FileNode | null | undefined): string | undefined {
  if (node?.kind === 'symlink') return `link ${node.target}`;
  if (node?.kind !== 'file') return node?.kind;
  return `${node.executable} ${createHash('sha256').update(node.bytes).digest('base64')}`;
}
