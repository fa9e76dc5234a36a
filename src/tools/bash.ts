import * as z from 'zod';
import { defineTool, type Tool } from '../harness/tool';
import { DEFAULT_TIMEOUT, runCommand, type Shell } from './commands/run-command';
import { asTestRun, looksLikeTests } from './commands/test-runs';

const MAX_TIMEOUT = 3_600;
/** Looking at a job and ending one need no approval. */
const JOB_CONTROL = /^\s*(jobs( -l)?( %?\d+)?|kill( -\w+)? %\d+)\s*$/;

export function bash(shell: Shell): Tool {
  return defineTool({
    name: 'bash',
    description: 'Run a command in a fresh shell. timeout is in seconds.',
    input: z.object({ command: z.string().min(1), timeout: z.number().positive().optional() }),
    effect: 'command',

    preview: async ({ command }) => (JOB_CONTROL.test(command) ? { effect: 'read' } : { command }),

    async run({ command: line, timeout = DEFAULT_TIMEOUT }, context) {
      const seconds = Math.min(timeout, MAX_TIMEOUT);
      const testRun = await asTestRun(line, context.workspace);
      const mayDetach = !testRun && (line.trimEnd().endsWith('&') || !looksLikeTests(line));
      return runCommand(shell, context, { line, seconds, mayDetach, pipefail: testRun === 'piped' });
    },
  });
}
