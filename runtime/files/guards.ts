import { RUNTIME_FOLDER, SUBSTITUTES_FOLDER, type DenyRule } from '../contract.ts';
import { systemError } from '../kernel/system-error.ts';
import { denyingHooks } from './deny-rules.ts';
import type { FileHooks } from './file-system.ts';
import { isBelow, parentOf } from './paths.ts';
import type { Volume, Write } from './volume.ts';

/** All that a job of this program may not do to the files. */
export function guardsFor(program: string, volume: Volume, rules: DenyRule[] = []): FileHooks {
  const denying = denyingHooks(volume, rules);
  return {
    ...denying,
    check(write) {
      if (program !== 'shell' || !isMount(write)) refuseRuntimeFolder(write);
      denying.check?.(write);
    },
  };
}

/** The shell's installer puts a substitute in place whole. Nothing changes it afterwards. */
const isMount = (write: Write): boolean =>
  write.op === 'move' && !isBelow(write.from, RUNTIME_FOLDER) && parentOf(write.path) === SUBSTITUTES_FOLDER;

/** The runtime's own folder holds what it mounts for programs. */
function refuseRuntimeFolder(write: Write): void {
  const paths = write.op === 'move' ? [write.from, write.path] : [write.path];
  if (paths.some((path) => path === RUNTIME_FOLDER || isBelow(path, RUNTIME_FOLDER)))
    throw systemError('EROFS');
}
