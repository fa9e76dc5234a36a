import { quote } from '../../../../../common/shell-quote.ts';
import { decode, NO_BYTES } from '../../../../kernel/bytes.ts';
import type { Kernel } from '../../../../kernel/kernel.ts';
import type { Launch, NodeJob, ShellJob } from '../../../../kernel/protocol.ts';
import { runToEnd } from '../../blocking/run-to-end.ts';
import type { Program } from '../../program.ts';
import { withStandIn } from '../../stand-in/arguments.ts';
import { pathOf } from '../fs/operations.ts';
import { path } from '../path.ts';
import { commandLine, type Request } from './request.ts';

/** The program that starts children. */
export interface Parent {
  program: Program;
  fs: typeof import('node:fs');
  spawnSync: NonNullable<Kernel['spawnSync']>;
}

export function asParent(program: Program): Parent {
  const { files, denyRules, pid, spawnSync } = program.kernel;
  return {
    program,
    fs: program.builtin('fs'),
    // A worker that cannot block runs the child inside itself.
    spawnSync:
      spawnSync ??
      ((job, { output, timeout }) => {
        const deadline = performance.now() + (timeout?.milliseconds ?? Infinity);
        const closed = { ...job, stdin: { ...job.stdin, ended: true } };
        return runToEnd(closed, { engine: program, files, denyRules, pid, output, deadline });
      }),
  };
}

/** Undefined when there is no such program, or no such folder. */
export function jobOf(
  { program, spawnSync }: Parent,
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
  // Only a shell asks whether a command may start, and a shell cannot pass a channel on.
  const isGuarded = kernel.denyRules?.some(({ command }) => /^\s*(\S*node\b|\*)/.test(command ?? ''));
  const isNode = file === 'node' || file === process.execPath;
  if (isNode && isGuarded && !options.stdio?.includes('ipc'))
    return shell(['node', ...args].map(quote).join(' '));
  // Started without a shell between, a script gets its own signals and channel.
  const script = file.includes('/') && !isNode ? path.resolve(cwd, file) : undefined;
  const isScript =
    script && !kernel.denyRules?.some(({ command }) => command) && isNodeScript(kernel, script);
  if (isScript || (isNode && !args.includes('--test'))) {
    const all = isScript ? withStandIn([script, ...args]) : args;
    const channel = options.serialization === 'advanced' ? 'ipc-advanced' : 'ipc';
    const messages = options.stdio?.includes('ipc') ? channel : undefined;
    return (stdin) => ({ kind: 'node', args: all, cwd, env, stdin, messages });
  }
  const lookUp = shell(`command -v ${quote(file)}`)({ bytes: NO_BYTES, ended: true });
  return spawnSync(lookUp, { output() {} }).code === 0
    ? shell([file, ...args].map(quote).join(' '))
    : undefined;
}

function isNodeScript({ files }: Kernel, file: string): boolean {
  const inode = files.find(file)?.inode;
  if (inode?.kind !== 'file' || !(inode.mode & 0o100)) return false;
  return /^#! ?(\/usr\/bin\/env +|\/\S*\/)node *\r?\n/.test(decode(files.read(file).subarray(0, 80)));
}
