import { shortened } from '../../../common/words';
import type { Details } from '../../harness/log/entry';
import type { ToolContext, ToolOutput } from '../../harness/tool';
import { sandboxLimitIn, testCountsIn } from '../../harness/verify/test-counts';
import type { SandboxHost } from '../../sandbox/sandbox';
import { startCommand } from './command';
import type { Jobs } from './jobs';

/** What the tools that run commands share. */
export interface Shell {
  jobs: Jobs;
  hostFor(context: ToolContext): SandboxHost;
  isListening(port: number): boolean;
}

export const DEFAULT_TIMEOUT = 120;
/** A server has started up once it has been quiet for this long, or has chattered for the longer time. */
const QUIET_MS = 1_500;
const START_UP_MS = 8_000;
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

/** Runs a command until it ends, times out, is stopped or, if `mayDetach`, turns out to be a server. */
export async function runCommand(
  shell: Shell,
  context: ToolContext,
  { line, seconds, mayDetach, pipefail }: CommandRequest,
): Promise<ToolOutput> {
  const ports: number[] = [];
  const started = Date.now();
  let lastActive = started;
  let inForeground = true;
  let openQuestions = 0;
  const authorize: ToolContext['authorize'] = (action) => {
    openQuestions++;
    return context.authorize(action).finally(() => openQuestions--);
  };
  const command = await startCommand(context.sandbox, pipefail ? `set -o pipefail; ${line}` : line, {
    ...shell.hostFor({ ...context, authorize }),
    onText(text) {
      lastActive = Date.now();
      if (inForeground) context.onOutput(text);
    },
    onListen(port) {
      lastActive = Date.now();
      ports.push(port);
    },
  });

  const endsInAmpersand = /[^&]&$/.test(line.trimEnd());
  const awake = started + sleepsIn(line);
  const keepsRunning = (): boolean =>
    mayDetach &&
    (endsInAmpersand || ports.some(shell.isListening)) &&
    (Date.now() > Math.max(awake, lastActive) + QUIET_MS || Date.now() > awake + START_UP_MS);
  let timeLeft = seconds * 1000;
  const ending = await endingOf(command.exit, context.signal, (elapsed) => {
    // An install that waits for the user's approval is not slow.
    if (openQuestions > 0) return undefined;
    if (keepsRunning()) return 'background';
    return (timeLeft -= elapsed) <= 0 ? 'timeout' : undefined;
  });
  inForeground = false;

  if (ending === 'background') {
    const job = shell.jobs.add(command);
    // What it writes from now on is still the agent's doing, and needs a receipt like any other change.
    context.workspace.asAgent(() => command.exit).catch(() => {});
    const open = ports.filter(shell.isListening);
    const listening = open.length > 0 ? `, listening on port ${open.join(' and ')}` : '';
    const status = `[Still running as background job ${job}${listening}. Read its output with \`jobs ${job}\`, and end it with \`kill %${job}\`.]`;
    return { text: withStatus(command.output(), status), details: { command: line, job } };
  }

  if (typeof ending !== 'number') await command.kill().then(() => command.exit);
  const exitCode = typeof ending === 'number' ? ending : CUT_SHORT_CODES[ending];
  const output = command.output();
  return {
    text: withStatus(
      output,
      `[${reasonFor(ending, seconds)}exit code ${exitCode}${pipefail ? ', with pipefail' : ''}]`,
    ),
    failed: exitCode !== 0,
    details: { command: line, exitCode, ...(pipefail && { pipefail }), ...testDetailsOf(output, exitCode) },
  };
}

function testDetailsOf(output: string, exitCode: number): Pick<Details, 'tests' | 'sandboxLimit'> {
  const tests = testCountsIn(output);
  if (exitCode === 0) return { tests };
  const limit = sandboxLimitIn(output);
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

/** `node server.js & sleep 3; curl …` is quiet for a while, and has more to say after that. In milliseconds. */
function sleepsIn(line: string): number {
  const detached = line.search(/[^&>]&\s/);
  const sleeps = detached < 0 ? [] : [...line.slice(detached).matchAll(/\bsleep (\d+(?:\.\d+)?)/g)];
  return sleeps.reduce((sum, match) => sum + Number(match[1]) * 1000, 0);
}

function reasonFor(ending: Ending, seconds: number): string {
  if (ending === 'timeout') return `timed out after ${seconds} s and was killed; `;
  return ending === 'stopped' ? 'killed because the run was stopped; ' : '';
}

function withStatus(output: string, status: string): string {
  return output.trim() === '' ? status : `${output.trimEnd()}\n${status}`;
}
