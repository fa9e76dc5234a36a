import type { Action } from '../../harness/policy/policy';
import type { SandboxFiles } from '../../sandbox/sandbox';
import { hunksOf } from './hunks';
import type { Located } from './locate';

/** A file's new contents, worked out but not yet written. */
export interface Change {
  target: Located;
  /** Undefined for a new file. */
  before: string | undefined;
  after: string;
  bytes: Uint8Array;
}

export function previewOf(change: Change): Pick<Action, 'paths' | 'diff'> {
  return { paths: change.target.paths, diff: diffOf(change) };
}

export async function applyChange(
  files: SandboxFiles,
  change: Change,
): Promise<{ path: string; diff: string }> {
  const { path, node } = change.target;
  const executable = node?.kind === 'file' && node.executable;
  await files.apply([{ path, node: { kind: 'file', bytes: change.bytes, executable } }]);
  return { path, diff: diffOf(change) };
}

function diffOf({ target: { path }, before, after }: Change): string {
  const name = path.replace(/^\//, '');
  const [from, to] = [before === undefined ? '/dev/null' : `a/${name}`, `b/${name}`];
  return `--- ${from}\n+++ ${to}\n${hunksOf(before ?? '', after)}`;
}
