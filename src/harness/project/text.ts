import { readableText } from '../../common/encodings';
import type { SandboxFiles } from '../../sandbox/sandbox';

/** Follows symlinks. Undefined where that leads to no file in the workspace. */
export async function readText(files: SandboxFiles, path: string): Promise<string | undefined> {
  const real = await files.realPath(path);
  const node = real ? await files.read(real) : undefined;
  return node?.kind === 'file' ? readableText(node.bytes) : undefined;
}
