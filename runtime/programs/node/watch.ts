import { decode, encode, NO_BYTES } from '../../kernel/bytes.ts';
import type { Child, Kernel } from '../../kernel/kernel.ts';
import type { ProgramRequest } from '../../shell/index.ts';
import type { NodeOptions } from './arguments.ts';
import { path } from './builtins/path.ts';

/** An edit is often several writes, and a formatter may follow it. */
const SETTLE_MS = 100;
const CLOSE_DOWN_MS = 2000;

/** `node --watch`: runs the script again whenever a file that it has loaded changes. Ends only when it is killed. */
export async function runWatched(
  options: NodeOptions,
  request: ProgramRequest,
  kernel: Kernel,
): Promise<number> {
  const { argv, cwd, env, signal, terminal, onOutput } = request;
  const { flags, execArgv } = options;
  const command = argv.slice(1 + execArgv.length);
  const isOurs = (arg = '', at: number): boolean =>
    arg.startsWith('--watch') || execArgv[at - 1] === '--watch-path';
  const args = [...execArgv.filter((arg, at) => !isOurs(arg, at)), ...command];
  const say = (text: string): void => onOutput('stdout', encode(`${text}\n`));

  const given = flags['watch-path']?.map((place) => path.resolve(cwd, place));
  const watched = new Set(given ?? [path.resolve(cwd, command[0] ?? '')]);
  let wake = (): void => {};
  let timer: ReturnType<typeof setTimeout> | undefined;
  const unwatch = kernel.files.watch((changed) => {
    if (!watched.has(changed) && !given?.some((folder) => changed.startsWith(`${folder}/`))) return;
    clearTimeout(timer);
    timer = setTimeout(() => wake(), SETTLE_MS);
  });
  signal.addEventListener('abort', () => wake());

  while (!signal.aborted) {
    const woken = new Promise<void>((resolve) => (wake = resolve));
    const pid = kernel.newPid();
    const stdin = { bytes: NO_BYTES, ended: true };
    const child = kernel.spawn(
      { kind: 'node', args, cwd, env, terminal, stdin, messages: given ? undefined : 'loaded-files' },
      {
        output: (stream, bytes) =>
          stream === 'message' ? void watched.add(JSON.parse(decode(bytes))) : onOutput(stream, bytes),
        input: async () => undefined,
        port: request.onPort,
      },
      pid,
    );
    request.onStart?.(pid);
    const exit = await Promise.race([child.exited, woken]);
    if (exit) {
      const outcome = exit.code === 0 ? 'Completed' : 'Failed';
      say(`${outcome} running '${command.join(' ')}'. Waiting for file changes before restarting...`);
      await woken;
    } else await stop(child);
    if (!signal.aborted) say(`Restarting '${command.join(' ')}'`);
  }
  clearTimeout(timer);
  unwatch();
  return 0;
}

async function stop(child: Child): Promise<void> {
  child.send({ type: 'signal', signal: 'SIGTERM' });
  const deadline = setTimeout(() => child.send({ type: 'signal', signal: 'SIGKILL' }), CLOSE_DOWN_MS);
  await child.exited;
  clearTimeout(deadline);
}
