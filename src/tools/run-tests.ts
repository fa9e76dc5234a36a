import * as z from 'zod';
import { defineTool, type Tool, type ToolContext } from '../harness/tool';
import { runCommand, type Shell } from './commands/run-command';

const TIMEOUT = 300;

export function runTests(shell: Shell): Tool {
  async function commandLine({ workspace }: ToolContext): Promise<string> {
    const { tests } = await workspace.project();
    if (!tests.runnable) throw new Error(`No tests were run. ${tests.reason}`);
    return tests.command;
  }

  return defineTool({
    name: 'run_tests',
    description: "Run the project's tests.",
    guideline: 'After your last change to code, call run_tests.',
    input: z.object({}),
    effect: 'tests',
    preview: async (_, context) => ({ command: await commandLine(context) }),
    run: async (_, context) =>
      runCommand(shell, context, { line: await commandLine(context), seconds: TIMEOUT, mayDetach: false }),
  });
}
