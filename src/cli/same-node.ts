import { sameBytes } from '../../common/bytes';
import type { FileNode } from '../sandbox/sandbox';

type NodeOrNone = FileNode | null | undefined;

export function sameNode(a: NodeOrNone, b: NodeOrNone): boolean {
  if (a === b) return true;
  if (a?.kind === 'symlink' && b?.kind === 'symlink') return a.target === b.target;
  if (a?.kind !== 'file' || b?.kind !== 'file') return a?.kind === b?.kind;
  return a.executable === b.executable && sameBytes(a.bytes, b.bytes);
}
