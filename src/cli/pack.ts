import { inBatches } from '../../common/batches';
import type { FileChange, FileNode } from '../sandbox/sandbox';

type Bodiless = Exclude<FileNode, { kind: 'file' }> | { kind: 'file'; executable: boolean; size: number };

/** Many files as one body: the length of a JSON index, the index, then each file's bytes in turn. */
export function pack(changes: FileChange[]): Uint8Array[] {
  const bodies: Uint8Array[] = [];
  const index = changes.map(({ path, node }): [string, Bodiless | null] => {
    if (node?.kind !== 'file') return [path, node];
    bodies.push(node.bytes);
    return [path, { kind: 'file', executable: node.executable, size: node.bytes.length }];
  });
  const json = new TextEncoder().encode(JSON.stringify(index));
  return [new Uint8Array(Uint32Array.of(json.length).buffer), json, ...bodies];
}

/** The same for a whole folder, a batch at a time, each after its length. */
export function* packBatches(files: Iterable<FileChange>): Generator<Uint8Array> {
  for (const batch of inBatches(files, ({ node }) => (node?.kind === 'file' ? node.bytes.length : 0))) {
    const parts = pack(batch);
    yield new Uint8Array(Uint32Array.of(parts.reduce((sum, part) => sum + part.length, 0)).buffer);
    yield* parts;
  }
}

export function unpack(body: Uint8Array): FileChange[] {
  let offset = 0;
  // Each is a copy: a view that is posted to a worker takes all of its buffer along.
  const take = (size: number): Uint8Array => new Uint8Array(body.subarray(offset, (offset += size)));
  const [length = 0] = new Uint32Array(take(4).buffer);
  const index: [string, Bodiless | null][] = JSON.parse(new TextDecoder().decode(take(length)));
  return index.map(([path, node]) => ({
    path,
    node:
      node?.kind === 'file' ? { kind: 'file', executable: node.executable, bytes: take(node.size) } : node,
  }));
}
