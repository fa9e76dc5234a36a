import { counted, formatBytes } from '../../common/words';
import { LIMITS } from '../sandbox/sandbox';

/** Why a project of this size does not fit in a workspace, if it does not. */
export function tooLarge(paths: number, bytes: number): string | undefined {
  const advice = 'Open a part of it, or list what is not needed in .gitignore.';
  if (paths > LIMITS.paths) {
    return `This project has more than ${counted(LIMITS.paths, 'file')} and folders, the most a workspace holds. ${advice}`;
  }
  if (bytes > LIMITS.workspaceBytes) {
    return `This project is larger than ${formatBytes(LIMITS.workspaceBytes)}, the most a workspace holds. ${advice}`;
  }
  return undefined;
}
