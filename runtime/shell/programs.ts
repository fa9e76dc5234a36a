import type { Call } from './call.ts';
import { Failure, reasonOf, throwIfKilled } from './errors.ts';
import type { ProgramRequest } from './host.ts';
import { ignoreFailure, withChildSignal } from './processes.ts';

/** Hands a call to a program of the runtime's, wired to the call's pipes and files. */
function runProgram(
  call: Call,
  argv: string[],
  program: (request: ProgramRequest) => Promise<number>,
): Promise<void> {
  return withChildSignal(call.signal, async (controller) => {
    const writing = new Set<Promise<void>>();
    let failure: unknown;
    async function write(stream: 'stdout' | 'stderr', bytes: Uint8Array): Promise<void> {
      try {
        await call[stream].write(bytes);
      } catch (error) {
        failure ??= error;
        controller.abort(error);
      }
    }
    const { processes } = call.system;
    const run = (pid: number): Promise<number> =>
      program({
        argv,
        cwd: call.cwd,
        env: call.env,
        stdin: call.stdin,
        signal: controller.signal,
        terminal: call.stderr.terminal && call.stdout.terminal,
        onStart: (own) => void ignoreFailure(processes.table.alias(pid, own)),
        onPort: (port, open) => void ignoreFailure(processes.table.setPort(pid, port, open)),
        onOutput(stream, bytes) {
          const written = write(stream, bytes);
          writing.add(written);
          void written.then(() => writing.delete(written));
        },
      });
    call.status = await processes.runProgram(argv.join(' '), call.job, controller, run);
    await Promise.all(writing);
    throwIfKilled(call.signal);
    if (failure) await call.complain(`write error: ${reasonOf(failure)}`);
    // Another shell may have ended just this program.
    else throwIfKilled(controller.signal);
  });
}

export function node(call: Call): Promise<void> {
  return runProgram(call, ['node', ...call.args], (request) => call.system.runtime.runNode(request));
}

export async function python(call: Call): Promise<void> {
  const { runPython } = call.system.runtime;
  if (runPython) await runProgram(call, [call.name, ...call.args], runPython);
  else if (!(await ranNatively(call))) throw new Failure('This runtime has no Python.', 127);
}

/** Runs the command natively if the runtime can. Answers whether it did. */
export async function ranNatively(call: Call, name = call.name): Promise<boolean> {
  const { runtime } = call.system;
  const runNative = runtime.runNative?.bind(runtime);
  if (runNative) await runProgram(call, [name, ...call.args], runNative);
  return runNative !== undefined;
}
