import * as z from 'zod';
import { defineTool, type Tool } from '../harness/tool';
import { controlJobs, isJobControl } from './commands/job-control';
import { DEFAULT_TIMEOUT, runCommand, type Shell } from './commands/run-command';

const MAX_TIMEOUT = 3_600;
/** Tests often listen on a port for a while. They are waited for all the same. */
const RUNS_TESTS = /(^|\s)(test|--test|jest|vitest|mocha|tape)(\s|$)/;

export function bash(shell: Shell): Tool {
  return defineTool({
    name: 'bash',
    description: 'Run a command in a fresh shell. timeout is in seconds.',
    input: z.object({ command: z.string().min(1), timeout: z.number().positive().optional() }),
    effect: 'command',

    preview: async ({ command }) => (isJobControl(command) ? { effect: 'read' } : { command }),

    async run({ command: line, timeout = DEFAULT_TIMEOUT }, context) {
      if (isJobControl(line)) return { text: await controlJobs(shell.jobs, line) };
      const seconds = Math.min(timeout, MAX_TIMEOUT);
      return runCommand(shell, context, { line, seconds, mayDetach: !RUNS_TESTS.test(line) });
    },
  });
}
