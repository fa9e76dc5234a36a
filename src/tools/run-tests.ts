import * as z from 'zod';
import type { TestCommand } from '../harness/project/project';
import { defineTool, type Tool } from '../harness/tool';
import { runCommand, type Shell } from './commands/run-command';

const TIMEOUT = 300;

export function runTests(shell: Shell, testCommand: () => Promise<TestCommand>): Tool {
  async function commandLine(): Promise<string> {
    const tests = await testCommand();
    if (!tests.runnable) throw new Error(`No tests were run. ${tests.reason}`);
    return tests.command;
  }

  return defineTool({
    name: 'run_tests',
    description: "Run the project's tests.",
    guideline: 'After your last change to code, call run_tests.',
    input: z.object({}),
    effect: 'tests',
    preview: async () => ({ command: await commandLine() }),
    run: async (_, context) =>
      runCommand(shell, context, { line: await commandLine(), seconds: TIMEOUT, mayDetach: false }),
  });
}
