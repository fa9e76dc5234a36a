import { WORKSPACE } from '../contract.ts';
import { SIGNALS } from './errors.ts';
import type { ShellHost } from './host.ts';
import { createShell } from './language/interpreter.ts';
import { Pipe } from './pipe.ts';
import { ignoreFailure } from './processes.ts';
import type { Descriptors } from './streams.ts';
import { createSystem, DEFAULT_ENV } from './system.ts';

export type { Input, OutputListener, ProgramRequest, ShellFs, ShellHost, ShellRuntime } from './host.ts';
export { Pipe };

/** Runs bash source in a fresh shell. Resolves with its exit code once its background jobs have ended too. */
export async function runShell(command: string, host: ShellHost): Promise<number> {
  const { cwd = WORKSPACE, signal = new AbortController().signal } = host;
  const descriptors: Descriptors = new Map([
    [0, { input: host.stdin ?? Pipe.of() }],
    [1, { output: { write: async (bytes: Uint8Array) => host.onOutput('stdout', bytes) } }],
    [2, { output: { write: async (bytes: Uint8Array) => host.onOutput('stderr', bytes) } }],
  ]);
  const system = createSystem(host);
  const shell = createShell(system, { cwd, env: { ...DEFAULT_ENV, ...host.env }, descriptors, signal });
  const killJobs = (): void => system.processes.killJobs(SIGNALS.KILL);
  signal.addEventListener('abort', killJobs);
  const { interpreter } = shell;
  const status = await interpreter.runToExit(shell, () =>
    interpreter.runSource(shell, { text: command, file: '' }),
  );
  if (system.processes.running().length > 0) await ignoreFailure(system.processes.table.idle(status));
  await system.processes.allEnded();
  signal.removeEventListener('abort', killJobs);
  return signal.aborted ? 128 + SIGNALS.KILL : status;
}
