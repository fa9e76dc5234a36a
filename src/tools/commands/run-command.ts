import { shortened } from '../../../common/words';
import type { JobOwner, ProcessInfo } from '../../../runtime/shell/job-table';
import type { Details } from '../../harness/log/entry';
import type { ToolContext, ToolOutput } from '../../harness/tool';
import { sandboxLimitIn, testCountsIn } from '../../harness/verify/test-counts';
import type { SandboxHost } from '../../sandbox/sandbox';
import { startCommand } from './command';
import type { Jobs } from './jobs';
import { missingFileNotes, withheldFilesIn } from './missing-files';

/** What the tools that run commands share. */
export interface Shell {
  jobs: Jobs;
  hostFor(context: ToolContext): SandboxHost & { env?: Record<string, string> };
  isListening(port: number): boolean;
}

export const DEFAULT_TIMEOUT = 120;
/** A server has started up once it has been quiet for this long, or has chattered for the longer time. */
const QUIET_MS = 1_500;
const START_UP_MS = 8_000;
/** Time for a last line, once nothing is left of a command but servers that listen. */
const READY_MS = 300;
const POLL_MS = 100;
/** As `timeout` and Ctrl-C report them. */
const CUT_SHORT_CODES = { timeout: 124, stopped: 130 };

type Ending = number | 'timeout' | 'stopped' | 'background';

interface CommandRequest {
  line: string;
  seconds: number;
  mayDetach: boolean;
  /** A failure anywhere in a pipeline is the line's failure. */
  pipefail?: boolean;
}

/**
 * Runs a command until it ends, times out or is stopped, or until only background jobs are left of it.
 * With `mayDetach`, a server in the foreground becomes such a job too.
 */
export async function runCommand(
  shell: Shell,
  context: ToolContext,
  { line, seconds, mayDetach, pipefail }: CommandRequest,
): Promise<ToolOutput> {
  const { jobs } = shell;
  const ports: number[] = [];
  let lastActive = Date.now();
  let settlingSince: number | undefined;
  /** Set once the shell has run its last command and left jobs running. */
  let foregroundCode: number | undefined;
  let inForeground = true;
  let openQuestions = 0;
  const authorize: ToolContext['authorize'] = (action) => {
    openQuestions++;
    return context.authorize(action).finally(() => openQuestions--);
  };
  const owner: JobOwner = {
    onIdle(status) {
      lastActive = Date.now();
      foregroundCode = status;
    },
  };
  const command = await startCommand(context.sandbox, pipefail ? `set -o pipefail; ${line}` : line, {
    ...shell.hostFor({ ...context, authorize }),
    jobs: jobs.serve(owner),
    onText(text) {
      lastActive = Date.now();
      if (inForeground) context.onOutput(text);
    },
    onListen(port) {
      lastActive = Date.now();
      ports.push(port);
      jobs.creditPort(owner, port);
    },
  });
  Object.assign(owner, { output: command.output, kill: command.kill });
  // It rejects when the sandbox itself is gone.
  void command.exit.catch(() => undefined).then((status) => jobs.release(owner, status));

  const serves = (process: ProcessInfo): boolean => process.ports.some(shell.isListening);
  function wouldNotEnd(): boolean {
    const background = jobs.processesOf(owner).filter(({ job }) => job);
    if (foregroundCode !== undefined) return mayDetach || background.some(serves);
    // A server that was started with `&` holds nothing up, unless the shell waits for it.
    const aside = background.filter(({ pid }) => !owner.awaited?.includes(pid)).flatMap((job) => job.ports);
    return mayDetach && ports.some((port) => shell.isListening(port) && !aside.includes(port));
  }
  function keepsRunning(): boolean {
    settlingSince = wouldNotEnd() ? (settlingSince ?? Date.now()) : undefined;
    if (settlingSince === undefined) return false;
    const ready = foregroundCode !== undefined && jobs.processesOf(owner).every(serves);
    return (
      Date.now() > lastActive + (ready ? READY_MS : QUIET_MS) || Date.now() > settlingSince + START_UP_MS
    );
  }
  let timeLeft = seconds * 1000;
  const ending = await endingOf(command.exit, context.signal, (elapsed) => {
    // An install that waits for the user's approval is not slow.
    if (openQuestions > 0) return undefined;
    if (keepsRunning()) return 'background';
    return (timeLeft -= elapsed) <= 0 ? 'timeout' : undefined;
  });
  inForeground = false;

  if (ending === 'background') {
    const waitsForJob = jobs.processesOf(owner).some(({ pid }) => owner.awaited?.includes(pid));
    if (foregroundCode === undefined && !waitsForJob) jobs.adopt(owner, line);
    jobs.detach(owner);
    // What it writes from now on is still the agent's doing, and needs a receipt like any other change.
    context.workspace.asAgent(() => command.exit).catch(() => {});
    const ids = jobs.processesOf(owner).flatMap(({ job }) => job ?? []);
    const output = command.output();
    const exitCode = foregroundCode;
    const ended = exitCode === undefined ? '' : `\n[exit code ${exitCode}]`;
    const tested = exitCode !== undefined && {
      ...(pipefail && { pipefail }),
      ...testDetailsOf(output, exitCode, context),
    };
    return {
      text: withStatus(output, stillRunning(ids, [...new Set(ports)].filter(shell.isListening)) + ended),
      failed: Boolean(exitCode),
      details: { command: line, job: ids[0], exitCode, ...tested },
    };
  }

  if (typeof ending !== 'number') await command.kill().then(() => command.exit);
  const exitCode = typeof ending === 'number' ? ending : CUT_SHORT_CODES[ending];
  const output = command.output();
  return {
    text: withStatus(
      output,
      `${missingFileNotes(output, context.workspace)}[${reasonFor(ending, seconds)}exit code ${exitCode}${pipefail ? ', with pipefail' : ''}]`,
    ),
    failed: exitCode !== 0,
    details: {
      command: line,
      exitCode,
      ...(pipefail && { pipefail }),
      ...testDetailsOf(output, exitCode, context),
    },
  };
}

function testDetailsOf(
  output: string,
  exitCode: number,
  { workspace }: ToolContext,
): Pick<Details, 'tests' | 'sandboxLimit'> {
  const tests = testCountsIn(output);
  if (exitCode === 0) return { tests };
  const [withheld] = withheldFilesIn(output, workspace);
  const limit =
    sandboxLimitIn(output) ?? (withheld && `it needs ${withheld}, which is withheld as a possible secret.`);
  // Counts with no failure in them would make a failed command look like a pass.
  return { tests: tests?.failed ? tests : undefined, sandboxLimit: limit && shortened(limit.trim(), 300) };
}

/** The exit code, unless Stop or `check` comes first. `check` is told the milliseconds since it was last asked. */
async function endingOf(
  exit: Promise<number>,
  signal: AbortSignal,
  check: (elapsed: number) => Ending | undefined,
): Promise<Ending> {
  if (signal.aborted) return 'stopped';
  const over = new AbortController();
  const cutShort = new Promise<Ending>((resolve) => {
    let last = performance.now();
    const poll = setInterval(() => {
      const elapsed = performance.now() - last;
      last += elapsed;
      const ending = check(elapsed);
      if (ending !== undefined) resolve(ending);
    }, POLL_MS);
    signal.addEventListener('abort', () => resolve('stopped'), { signal: over.signal });
    over.signal.addEventListener('abort', () => clearInterval(poll));
  });
  return Promise.race([exit, cutShort]).finally(() => over.abort());
}

function stillRunning(ids: number[], ports: number[]): string {
  const jobs = `background job${ids.length > 1 ? 's' : ''} ${ids.join(' and ')}`;
  const listening = ports.length > 0 ? `, listening on port ${ports.join(' and ')}` : '';
  return `[Still running as ${jobs}${listening}. Read its output with \`jobs ${ids[0]}\`, and end it with \`kill %${ids[0]}\`.]`;
}

function reasonFor(ending: Ending, seconds: number): string {
  if (ending === 'timeout') return `timed out after ${seconds} s and was killed; `;
  return ending === 'stopped' ? 'killed because the run was stopped; ' : '';
}

function withStatus(output: string, status: string): string {
  return output.trim() === '' ? status : `${output.trimEnd()}\n${status}`;
}
