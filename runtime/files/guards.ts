import { RUNTIME_FOLDER, type DenyRule } from '../contract.ts';
import { systemError } from '../kernel/system-error.ts';
import { denyingHooks } from './deny-rules.ts';
import type { FileHooks } from './file-system.ts';
import { isBelow } from './paths.ts';
import type { Volume, Write } from './volume.ts';

/** All that a job of this program may not do to the files. */
export function guardsFor(program: string, volume: Volume, rules: DenyRule[] = []): FileHooks {
  const denying = denyingHooks(volume, rules);
  if (program === 'shell') return denying;
  return {
    ...denying,
    check(write) {
      refuseRuntimeFolder(write);
      denying.check?.(write);
    },
  };
}

/** The runtime's own folder holds what it mounts for programs. Only the shell's installer writes there. */
function refuseRuntimeFolder(write: Write): void {
  const paths = write.op === 'move' ? [write.from, write.path] : [write.path];
  if (paths.some((path) => path === RUNTIME_FOLDER || isBelow(path, RUNTIME_FOLDER)))
    throw systemError('EROFS');
}
