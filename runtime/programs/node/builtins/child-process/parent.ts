import { quote } from '../../../../../common/shell-quote.ts';
import { NO_BYTES } from '../../../../kernel/bytes.ts';
import type { Launch, NodeJob, ShellJob } from '../../../../kernel/protocol.ts';
import { runToEnd, type Caller } from '../../blocking/run-to-end.ts';
import type { Program } from '../../program.ts';
import { pathOf } from '../fs/operations.ts';
import { path } from '../path.ts';
import { commandLine, type Request } from './request.ts';

/** The program that starts children. */
export interface Parent {
  program: Program;
  fs: typeof import('node:fs');
  /** For a child that runs to its end inside this worker. */
  caller: Omit<Caller, 'output'>;
  nextPid(): number;
}

export function asParent(program: Program): Parent {
  const { files, pid } = program.kernel;
  let lastPid = pid * 100;
  return {
    program,
    fs: program.builtin('fs'),
    caller: { engine: program, files, pid, deadline: Infinity },
    nextPid: () => ++lastPid,
  };
}

/** Undefined when there is no such program, or no such folder. */
export function jobOf(
  { program, caller }: Parent,
  request: Request,
): ((stdin: Launch['stdin']) => NodeJob | ShellJob) | undefined {
  const { kernel, process } = program;
  program.checkAlive();
  const { file, args, options } = request;
  const cwd = path.resolve(program.cwd, pathOf(options.cwd ?? ''));
  const variables = Object.entries(options.env ?? process.env).filter(([, value]) => value !== undefined);
  const env = Object.fromEntries(variables.map(([name, value]) => [name, String(value)]));
  const shell =
    (command: string) =>
    (stdin: Launch['stdin']): ShellJob => ({ kind: 'shell', command, cwd, env, stdin });
  if (kernel.files.find(cwd)?.inode.kind !== 'folder') return undefined;
  if (options.shell) return shell(commandLine(request));
  if ((file === 'node' || file === process.execPath) && !args.includes('--test')) {
    const messages = options.stdio?.includes('ipc') ? 'ipc' : undefined;
    return (stdin) => ({ kind: 'node', args, cwd, env, stdin, messages });
  }
  const lookUp = shell(`command -v ${quote(file)}`)({ bytes: NO_BYTES, ended: true });
  return runToEnd(lookUp, { ...caller, output() {} }).code === 0
    ? shell([file, ...args].map(quote).join(' '))
    : undefined;
}
