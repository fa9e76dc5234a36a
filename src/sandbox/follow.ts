import type { Followed, SandboxFiles } from './sandbox';

/** What a path leads to, with every symlink followed. Undefined where `realPath` is. */
export async function follow(files: SandboxFiles, path: string): Promise<Followed | undefined> {
  if (files.follow) return files.follow(path);
  const real = await files.realPath(path);
  return real === undefined
    ? undefined
    : { path: real, node: real ? await files.read(real) : { kind: 'folder' } };
}
