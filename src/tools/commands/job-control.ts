import type { JobInfo, Jobs } from './jobs';

// Each command gets a fresh shell, so no shell knows of the jobs. These three lines are answered here.
const JOB_CONTROL = /^\s*(?:jobs(?: -l)?(?: %?(?<read>\d+))?|kill(?: -\w+)? %(?<kill>\d+))\s*$/;

export function isJobControl(line: string): boolean {
  return JOB_CONTROL.test(line);
}

export async function controlJobs(jobs: Jobs, line: string): Promise<string> {
  const { read, kill } = JOB_CONTROL.exec(line)?.groups ?? {};
  if (kill) await jobs.kill(Number(kill));
  const output = read ? [jobs.output(Number(read)).trimEnd()] : [];
  const listed = jobs.list().filter(({ id }) => id === Number(read ?? kill ?? id));
  return [...output, ...listed.map(describe)].join('\n') || 'There are no background jobs.';
}

function describe({ id, command, exitCode }: JobInfo): string {
  return `[${id}] ${exitCode === undefined ? 'running' : `ended with exit code ${exitCode}`}: ${command}`;
}
