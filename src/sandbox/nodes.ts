import { ownBytes } from '../../common/bytes.ts';
import { bytesOf } from '../../common/encodings.ts';
import type { FileChange, FileNode } from './sandbox.ts';

export function fileNode(content: string | Uint8Array, executable = false): FileNode {
  return { kind: 'file', bytes: typeof content === 'string' ? bytesOf(content) : content, executable };
}

export function asFiles(contents: Record<string, string | Uint8Array>): FileChange[] {
  return Object.entries(contents).map(([path, content]) => ({ path, node: fileNode(content) }));
}

/** For a change that is about to be posted or stored. */
export function withOwnBytes({ node, ...rest }: FileChange): FileChange {
  return { ...rest, node: node?.kind === 'file' ? { ...node, bytes: ownBytes(node.bytes) } : node };
}
