import type { Setting } from './call.ts';
import { reasonOf } from './errors.ts';
import type { ShellRuntime } from './host.ts';
import { unlessKilled } from './processes.ts';
import { outputAt } from './streams.ts';
import { encode } from './text.ts';

/** Asks the host whether a command may start, and reports a refusal. A check that crashed has approved nothing. */
export async function refuses(runtime: ShellRuntime, argv: string[], setting: Setting): Promise<boolean> {
  if (!runtime.mayStart) return false;
  let reason: string | undefined;
  try {
    reason = await unlessKilled(setting.signal, runtime.mayStart(argv, setting.cwd));
  } catch (error) {
    reason = `the permission check failed: ${reasonOf(error)}`;
  }
  if (reason === undefined) return false;
  await outputAt(setting.descriptors, 2).write(encode(`${argv[0]}: not started: ${reason}\n`));
  return true;
}
