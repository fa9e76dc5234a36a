import { RUNTIME_FOLDER } from '../contract.ts';
import { systemError } from '../kernel/system-error.ts';
import { isBelow } from './paths.ts';
import type { Write } from './volume.ts';

/** The runtime's own folder holds what it mounts for programs. Only the shell's installer writes there. */
export function refuseRuntimeFolder(write: Write): void {
  const paths = write.op === 'move' ? [write.from, write.path] : [write.path];
  if (paths.some((path) => path === RUNTIME_FOLDER || isBelow(path, RUNTIME_FOLDER)))
    throw systemError('EROFS');
}
