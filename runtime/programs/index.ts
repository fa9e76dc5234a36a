import type { ProgramName } from '../kernel/protocol.ts';
import type { Program } from './program.ts';

/**
 * The programs that run in workers of their own. Each has its own pool, so that a project's code cannot tamper with
 * a later command's shell. The smaller tools, git and npm run inside the shell: see coreutils/index.ts.
 */
export const PROGRAMS: Record<ProgramName, () => Promise<Program<never>>> = {
  shell: () => import('../kernel/worker/shell-job.ts'),
  node: () => import('../kernel/worker/node-job.ts'),
  python: () => import('./python/job.ts'),
};
