import { LIMITS } from '../../sandbox/sandbox';

const UNITS = ['B', 'kB', 'MB', 'GB'];

export function formatBytes(bytes: number): string {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const amount = bytes / 1024 ** power;
  return `${amount < 10 ? Number(amount.toFixed(1)) : Math.round(amount)} ${UNITS[power]}`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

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
