import { isInPackages } from '../../files/paths.ts';
import type { Volume } from '../../files/volume.ts';
import { SIGNAL } from '../blocking-channel.ts';

/** Counts changes in shared memory, which tells workers when what they have looked up is out of date. */
export function publishVersions(volume: Volume, signals: Int32Array): void {
  // A link anywhere can change where a path into packages leads.
  const links = new Set<string>();
  volume.watchers.add((path) => {
    Atomics.add(signals, SIGNAL.filesVersion, 1);
    const movesPackages =
      isInPackages(path) || (volume.get(path)?.kind === 'symlink' ? links.add(path) : links.delete(path));
    if (movesPackages) Atomics.add(signals, SIGNAL.packagesVersion, 1);
  });
}
