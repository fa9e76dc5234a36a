import type { Sandbox } from '../sandbox';
import { within } from '../within';
import { COMMAND_CHECKS } from './commands';
import { FILE_CHECKS } from './files';
import { SERVER_CHECKS, TERMINAL_CHECKS } from './servers';

const CHECK_LIMIT_MS = 45_000;

/** What every runtime must do. No check uses the network. */
export const CHECKS = [...FILE_CHECKS, ...COMMAND_CHECKS, ...SERVER_CHECKS, ...TERMINAL_CHECKS];

export interface CheckResult {
  name: string;
  milliseconds: number;
  /** Absent when it passed. */
  problem?: string;
}

/** Runs each check in turn. It replaces the sandbox's files, so give it one that nobody works in. */
export async function* runChecks(sandbox: Sandbox, checks = CHECKS): AsyncGenerator<CheckResult> {
  for (const { name, run } of checks) {
    const started = performance.now();
    const work = sandbox.files.reset([]).then(() => run(sandbox));
    const problem = await within(CHECK_LIMIT_MS, work, () => {
      throw new Error(`It did not finish within ${CHECK_LIMIT_MS / 1000} seconds`);
    }).then(
      () => undefined,
      (error: Error) => error.message,
    );
    yield { name, milliseconds: Math.round(performance.now() - started), problem };
  }
}
