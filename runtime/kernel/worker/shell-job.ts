import { concat } from '../../../common/bytes.ts';
import type { SandboxHost } from '../../contract.ts';
import { Pipe, runShell, type Input, type ProgramRequest, type ShellRuntime } from '../../shell/index.ts';
import { encode, NO_BYTES } from '../bytes.ts';
import { shellFs } from '../../files/shell-fs.ts';
import type { Kernel } from '../kernel.ts';
import type { Environment } from '../../programs/index.ts';
import { parseNodeArguments } from '../../programs/node/arguments.ts';
import { withStandIn } from '../../programs/node/stand-in/arguments.ts';
import { runTestFiles } from '../../programs/node/test/run-files.ts';
import type { Exit, Launch, NodeJob, ShellJob, TerminalJob } from '../protocol.ts';

/** A program that cannot block can read its input synchronously only as far as it was read for it beforehand. */
const READ_AHEAD_BYTES = 16 * 2 ** 20;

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
    fs: shellFs(kernel.files),
    runNode: (request) => runNode(request, kernel),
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
  const pipe = new Pipe('interactive');
  pipe.write(stdin.bytes);
  void (async () => {
    for (let bytes = await kernel.input(); bytes; bytes = await kernel.input()) pipe.write(bytes);
    pipe.end();
  })();
  return pipe;
}

async function runNode(request: ProgramRequest, kernel: Kernel): Promise<number> {
  const { argv, cwd, env, stdin, signal, terminal, onOutput } = request;
  const args = withStandIn(argv.slice(1));
  const options = parseNodeArguments(args, env);
  if (options.run.kind === 'tests') return runTestFiles(options, request, kernel);

  const ahead = kernel.inputSync ? { bytes: NO_BYTES, ended: false } : await readAhead(stdin, signal);
  if (signal.aborted) return 1;
  const job: NodeJob = { kind: 'node', args, cwd, env, terminal, stdin: ahead };
  const over = new AbortController();
  const child = kernel.spawn(job, {
    output: (stream, bytes) => stream !== 'message' && onOutput(stream, bytes),
    input: () => stdin.read(over.signal),
  });
  signal.addEventListener('abort', () => child.send({ type: 'signal', signal: 'SIGKILL' }), over);
  const exit = await child.exited.finally(() => over.abort());
  if (!exit.readInput) stdin.unread(ahead.bytes);
  return exit.code;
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
