import { Bash, defineCommand, type IFileSystem } from 'just-bash/browser';
import { WORKSPACE } from '../sandbox.ts';
import type { ShellHost } from './host.ts';
import { Pipe } from './pipe.ts';

export type { Input, OutputListener, ProgramRequest, ShellFs, ShellHost, ShellRuntime } from './host.ts';
export { Pipe };

/** Runs bash source in a fresh shell. Resolves with its exit code once its background jobs have ended too. */
export async function runShell(command: string, host: ShellHost): Promise<number> {
  const signal = host.signal ?? new AbortController().signal;
  const node = defineCommand('node', async (args, { cwd, exportedEnv = {}, stdin }) => {
    const output = { stdout: '', stderr: '' };
    const exitCode = await host.runNode({
      argv: ['node', ...args],
      cwd,
      env: exportedEnv,
      stdin: Pipe.of(Uint8Array.from(String(stdin), (char) => char.charCodeAt(0))),
      onOutput: (stream, bytes) => (output[stream] += new TextDecoder().decode(bytes)),
      signal,
    });
    return { ...output, exitCode };
  });
  const fs = host.fs as IFileSystem;
  const bash = new Bash({ fs, cwd: host.cwd ?? WORKSPACE, env: host.env, customCommands: [node] });
  const result = await bash.exec(command, { signal, rawScript: true });
  host.onOutput('stdout', new TextEncoder().encode(result.stdout));
  host.onOutput('stderr', new TextEncoder().encode(result.stderr));
  return result.exitCode;
}
