import { parentOf } from './paths.ts';
import type { Volume, Write } from './volume.ts';

/** The writes that bring a copy up to date on these paths, parents first. */
export function catchUp(volume: Volume, paths: Set<string>): Write[] {
  const writes: Write[] = [];
  for (const path of [...paths].sort()) {
    const inode = volume.get(path);
    const parent = parentOf(path);
    const goesWithParent = !inode && paths.has(parent) && volume.get(parent)?.kind !== 'folder';
    if (!goesWithParent) writes.push(volume.describe(path, inode));
  }
  return writes;
}
