import { BYTECODE_FOLDER, isInstalled } from './layout.ts';
import type { Paths } from './system/paths.ts';

/**
 * pytest takes its bytecode for fresh if the source has the same size and the same second, and an agent can turn a `+`
 * into a `-` faster than that. Nor may bytecode stand in for a source that a deny rule hides.
 */
export function isStaleBytecode(paths: Paths, path: string): boolean {
  const module = path.startsWith(BYTECODE_FOLDER) && /^(.*)\.cpython-[^/]*\.pyc$/.exec(path)?.[1];
  if (!module || isInstalled(path)) return false;
  const cached = paths.resolve(path).files.find(path);
  const { files, path: sourcePath } = paths.resolve(`${module.slice(BYTECODE_FOLDER.length)}.py`);
  const source = cached && files.find(sourcePath);
  return (
    !cached || (!!source && (source.inode.mtimeMs >= cached.inode.mtimeMs || files.readDenied(source.path)))
  );
}
