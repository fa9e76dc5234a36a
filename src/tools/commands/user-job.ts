import type { JobOwner } from '../../../runtime/shell/job-table';
import type { Sandbox, SandboxHost } from '../../sandbox/sandbox';
import { startCommand } from './command';
import type { Jobs } from './jobs';

export interface EndedJob {
  exitCode: number;
  output: string;
}

/** Runs a command of the user's as a background job, so that both they and the agent can read it and end it. */
export async function runUserJob(
  sandbox: Sandbox,
  jobs: Jobs,
  line: string,
  host: SandboxHost,
): Promise<EndedJob> {
  const owner: JobOwner = {};
  const command = await startCommand(sandbox, line, {
    ...host,
    jobs: jobs.serve(owner),
    onText() {},
    onListen: (port) => jobs.creditPort(owner, port),
  });
  Object.assign(owner, { output: command.output, kill: command.kill });
  jobs.adopt(owner, line);
  jobs.detach(owner);
  const exitCode = await command.exit.catch(() => undefined);
  jobs.release(owner, exitCode);
  if (exitCode === undefined) throw new Error('The sandbox was restarted, which ended the command.');
  return { exitCode, output: command.output() };
}
