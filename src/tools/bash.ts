import * as z from 'zod';
import { defineTool, type Tool } from '../harness/tool';
import { controlJobs, isJobControl } from './commands/job-control';
import { DEFAULT_TIMEOUT, runCommand, type Shell } from './commands/run-command';
import { asTestRun, looksLikeTests } from './commands/test-runs';

const MAX_TIMEOUT = 3_600;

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
      const testRun = await asTestRun(line, context.workspace);
      const mayDetach = !testRun && (line.trimEnd().endsWith('&') || !looksLikeTests(line));
      return runCommand(shell, context, { line, seconds, mayDetach, pipefail: testRun === 'piped' });
    },
  });
}
