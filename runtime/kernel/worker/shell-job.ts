import { concat } from '../../../common/bytes.ts';
import type { SandboxHost } from '../../contract.ts';
import { mayStartBy } from '../../shell/deny-rules.ts';
import { Killed } from '../../shell/errors.ts';
import { Pipe, runShell, type Input, type ProgramRequest, type ShellRuntime } from '../../shell/index.ts';
import { PROGRAMS } from '../../shell/system.ts';
import { encode, NO_BYTES } from '../bytes.ts';
import { shellFs } from '../../files/shell-fs.ts';
import type { Child, ChildStreams, Kernel } from '../kernel.ts';
import type { Environment } from '../../programs/program.ts';
import { parseNodeArguments } from '../../programs/node/arguments.ts';
import { withStandIn } from '../../programs/node/stand-in/arguments.ts';
import { runTestFiles } from '../../programs/node/test/run-files.ts';
import {
  killedBy,
  type ChildJob,
  type Exit,
  type Launch,
  type ShellJob,
  type TerminalJob,
} from '../protocol.ts';

/** A program that cannot block can read its input synchronously only as far as it was read for it beforehand. */
const READ_AHEAD_BYTES = 16 * 2 ** 20;
const CLOSE_DOWN_MS = 1_000;

export async function run(
  job: ShellJob | TerminalJob,
  kernel: Kernel,
  { host }: Environment,
): Promise<boolean> {
  kernel.exit(await runShellJob(job, kernel, host));
  return true;
}

export async function runShellJob(
  job: ShellJob | TerminalJob,
  kernel: Kernel,
  host: SandboxHost,
): Promise<Exit> {
  const runtime: ShellRuntime = {
    ...host,
    mayStart: host.mayStart ?? mayStartBy(kernel.denyRules),
    fs: shellFs(
      kernel.files,
      kernel.denyRules?.some(({ path, read }) => path && read),
    ),
    runNode: (request) => runNode(request, kernel),
    runPython: (request) => runPython(request, kernel),
    request: kernel.network.request,
  };
  if (job.kind === 'terminal') return runTerminal(job, kernel, runtime);

  const { command, cwd, env } = job;
  const stdin = inputOf(job, kernel);
  return { code: await runShell(command, { ...runtime, cwd, env, stdin, onOutput: kernel.output }) };
}

/** Lasts until its worker is ended. */
async function runTerminal(
  { cols, rows }: TerminalJob,
  kernel: Kernel,
  runtime: ShellRuntime,
): Promise<never> {
  const { openShellTerminal } = await import('../../shell/terminal/terminal.ts');
  const { mayStart, fetchPackage } = runtime;
  const onOutput = (text: string): void => kernel.output('stdout', encode(text));
  const terminal = openShellTerminal({ cols, rows, mayStart, fetchPackage, onOutput }, runtime);
  kernel.onEvent((event) => {
    if (event.type === 'keys') void terminal.write(event.keys);
    if (event.type === 'resize') void terminal.resize(event.size);
  });
  return new Promise(() => {});
}

function inputOf({ stdin }: Launch, kernel: Kernel): Input {
  if (stdin.ended) return Pipe.of(stdin.bytes);
  let asking = false;
  // Only on demand, so that a command which reads nothing leaves its parent's input alone.
  const pipe: Pipe = new Pipe('interactive', () => {
    if (asking) return;
    asking = true;
    void kernel.input().then((bytes) => {
      asking = false;
      if (bytes) pipe.write(bytes);
      else pipe.end();
    });
  });
  pipe.write(stdin.bytes);
  return pipe;
}

async function runNode(request: ProgramRequest, kernel: Kernel): Promise<number> {
  const { argv, cwd, env, terminal } = request;
  const args = withStandIn(argv.slice(1));
  const options = parseNodeArguments(args, env);
  if (options.run.kind === 'tests') return runTestFiles(options, request, kernel);
  if (options.run.kind === 'file' && (options.flags.watch || options.flags['watch-path']))
    return (await import('../../programs/node/watch.ts')).runWatched(options, request, kernel);

  return runInWorker(request, kernel, (stdin) => ({ kind: 'node', args, cwd, env, terminal, stdin }));
}

function runPython(request: ProgramRequest, kernel: Kernel): Promise<number> {
  const { argv, cwd, env, terminal } = request;
  const interactive = terminal !== undefined && request.stdin.kind === 'interactive';
  const [args, tools] = [argv.slice(1), [...PROGRAMS.keys()]];
  return runInWorker(request, kernel, (stdin) => ({
    kind: 'python',
    args,
    cwd,
    env,
    terminal,
    interactive,
    tools,
    stdin,
  }));
}

async function runInWorker(
  request: ProgramRequest,
  kernel: Kernel,
  jobWith: (stdin: Launch['stdin']) => ChildJob,
): Promise<number> {
  const { stdin, signal, onOutput } = request;
  const ahead = kernel.inputSync ? { bytes: NO_BYTES, ended: false } : await readAhead(stdin, signal);
  if (signal.aborted) return 1;
  const over = new AbortController();
  const pid = kernel.newPid();
  const streams: ChildStreams = {
    output: (stream, bytes) => stream !== 'message' && onOutput(stream, bytes),
    input: () => stdin.read(over.signal),
    port: request.onPort,
  };
  const child = kernel.spawn(jobWith(ahead), streams, pid);
  request.onStart?.(pid);
  signal.addEventListener('abort', () => stop(child, signal.reason), over);
  const exit = await child.exited.finally(() => over.abort());
  if (!exit.readInput) stdin.unread(ahead.bytes);
  return exit.code;
}

/** A program that handles the signal gets a moment to close down, as a server may want to. */
function stop(child: Child, reason: unknown): void {
  const asked = ['SIGTERM', 'SIGINT', 'SIGHUP'].find(
    (name) => reason instanceof Killed && reason.status === killedBy(name).code,
  );
  const kill = (): void => child.send({ type: 'signal', signal: 'SIGKILL' });
  if (!asked) return kill();
  child.send({ type: 'signal', signal: asked });
  const deadline = setTimeout(kill, CLOSE_DOWN_MS);
  void child.exited.finally(() => clearTimeout(deadline));
}

async function readAhead(input: Input, signal: AbortSignal): Promise<Launch['stdin']> {
  const parts: Uint8Array[] = [];
  for (let size = 0; input.kind === 'finite' && size < READ_AHEAD_BYTES;) {
    const bytes = await input.read(signal);
    if (!bytes) return { bytes: concat(parts), ended: true };
    parts.push(bytes);
    size += bytes.length;
  }
  return { bytes: concat(parts), ended: false };
}
