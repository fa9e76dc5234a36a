import { readableText } from '../../../common/encodings';
import { follow } from '../../sandbox/follow';
import type { SandboxFiles } from '../../sandbox/sandbox';

/** Follows symlinks. Undefined where that leads to no file in the workspace. */
export async function readText(files: SandboxFiles, path: string): Promise<string | undefined> {
  const node = (await follow(files, path))?.node;
  return node?.kind === 'file' ? readableText(node.bytes) : undefined;
}
