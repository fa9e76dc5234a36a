import { posix, relative } from 'node:path';
import type { Calls } from '../../../../common/rpc';
import { LIMITS, WORKSPACE, type Terminal } from '../../sandbox';
import {
  Pipe,
  runShell,
  type OutputListener,
  type ProgramRequest,
  type ShellRuntime,
} from '../../../../runtime/shell';
import type { Launch, Offers, Shell, ShellOwner } from '../protocol';
import { Outbox } from './outbox';
import { pathsFor } from './paths';
import { launchOf, Programs } from './programs';
import { requestLocal } from './request';
import { shellFs } from './shell-fs';

/** Past this much unconfirmed output a terminal drops the rest, so that Ctrl-C is not stuck behind it. */
const TERMINAL_BACKLOG = 2 ** 20;

export function createShell(root: string, owner: () => Calls<ShellOwner>): Shell {
  const paths = pathsFor(root);
  const programs = new Programs();
  const outbox = new Outbox((stream, bytes) => owner().output(stream, bytes));
  const stdin = new Pipe('interactive');
  const stopping = new AbortController();
  let terminal: Terminal | undefined;

  async function runProgram(request: ProgramRequest): Promise<number> {
    const launch = launchOf(request, paths);
    outbox.flush();
    void owner().programStarted();
    const interactive = request.terminal && request.stdin.kind === 'interactive';
    return interactive ? runInTerminal(launch, request.signal) : programs.run(launch, request);
  }

  async function runInTerminal(launch: Launch, signal: AbortSignal): Promise<number> {
    if (signal.aborted) return 1;
    const end = (): void => void owner().endProgramInTerminal();
    signal.addEventListener('abort', end);
    try {
      return await owner().runInTerminal({ ...launch, cwd: relative(root, launch.cwd) });
    } finally {
      signal.removeEventListener('abort', end);
    }
  }

  function mayStart(argv: string[], cwd: string): Promise<string | undefined> {
    outbox.flush();
    // The policy knows the project as /workspace, whichever of its two names the command used.
    return owner().mayStart(argv.map(paths.toShell), paths.toShell(cwd));
  }

  function jobs(method: string, args: unknown[]): Promise<unknown> {
    outbox.flush();
    return owner().jobs(method, args);
  }

  const runtime = ({ guarded, sharesJobs }: Offers): ShellRuntime => ({
    fs: shellFs(paths),
    runNode: runProgram,
    runNative: runProgram,
    request: requestLocal,
    ...(guarded && { mayStart }),
    ...(sharesJobs && { jobs }),
  });

  return {
    async run(command, settings) {
      let printed = 0;
      const onOutput: OutputListener = (stream, bytes) => {
        if (stopping.signal.aborted) return;
        outbox.add(stream, bytes.subarray(0, LIMITS.outputBytes - printed));
        printed += bytes.length;
        if (printed <= LIMITS.outputBytes) return;
        const notice = `\nThe command was ended: it printed more than ${LIMITS.outputBytes / 2 ** 20} MB.\n`;
        outbox.add('stderr', Buffer.from(notice));
        stopping.abort();
      };
      const code = await runShell(command, {
        ...runtime(settings),
        cwd: posix.resolve(WORKSPACE, settings.cwd ?? ''),
        env: settings.env,
        stdin: settings.stdin === 'open' ? stdin : undefined,
        signal: stopping.signal,
        onOutput,
      });
      programs.endAll();
      outbox.flush();
      return stopping.signal.aborted ? code || 137 : code;
    },
    write: (bytes) => stdin.write(bytes),
    endInput: () => stdin.end(),
    async openTerminal(size, offers) {
      const { openShellTerminal } = await import('../../../../runtime/shell/terminal/terminal');
      const onOutput = (text: string): void => {
        if (outbox.backlog < TERMINAL_BACKLOG) outbox.add('stdout', Buffer.from(text));
      };
      terminal = openShellTerminal({ ...size, onOutput }, runtime(offers));
    },
    type: async (keys) => terminal?.write(keys),
    resize: async (size) => terminal?.resize(size),
    stop() {
      stopping.abort();
      void terminal?.close();
      programs.endAll();
      outbox.flush();
      return programs.exits.size;
    },
    programsExited: async () => void (await Promise.all(programs.exits)),
  };
}
