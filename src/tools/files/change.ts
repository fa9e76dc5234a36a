import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Action } from '../../harness/policy/policy';
import type { SandboxFiles } from '../../sandbox/sandbox';
import type { Located } from './locate';

/** Past this many changed lines, working out the shortest diff takes seconds. */
const LONGEST_EDIT = 2_000;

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
  const [from, to] = [before === undefined ? '/dev/null' : `a/${path}`, `b/${path}`];
  const options = { context: 3, maxEditLength: LONGEST_EDIT, headerOptions: FILE_HEADERS_ONLY };
  const shortest = createTwoFilesPatch(from, to, before ?? '', after, undefined, undefined, options);
  return shortest ?? `--- ${from}\n+++ ${to}\n${replacement(before ?? '', after)}`;
}

/** One hunk that removes every line and adds every line. */
function replacement(before: string, after: string): string {
  const marked = (text: string, mark: string): string[] =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => `${mark}${line}\n`);
  const [removed, added] = [marked(before, '-'), marked(after, '+')];
  const range = ({ length }: string[]): string => `${Math.min(length, 1)},${length}`;
  return `@@ -${range(removed)} +${range(added)} @@\n${removed.join('')}${added.join('')}`;
}
