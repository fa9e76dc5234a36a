import * as z from 'zod';
import { defineTool, type Tool, type ToolContext, type ToolOutput } from '../harness/tool';
import { installCommandFor } from './commands/python-tests';
import { runCommand, type Shell } from './commands/run-command';
import { filteredCommand } from './commands/test-runs';

const TIMEOUT = 300;

const Input = z.object({ filter: z.string().optional() });

export function runTests(shell: Shell): Tool {
  async function commandLine(
    { filter = '' }: z.infer<typeof Input>,
    { workspace }: ToolContext,
  ): Promise<string> {
    const { tests } = await workspace.project();
    if (!tests.runnable) throw new Error(`No tests were run. ${tests.reason}`);
    return filter.trim() ? filteredCommand(tests.command, filter.trim(), workspace) : tests.command;
  }

  return defineTool({
    name: 'run_tests',
    description: "Run the project's tests.",
    guideline: 'After your last change to code, call run_tests.',
    input: Input,
    effect: 'tests',
    preview: async (input, context) => ({ command: await commandLine(input, context) }),
    async run(input, context) {
      const run = (line: string): Promise<ToolOutput> =>
        runCommand(shell, context, { line, seconds: TIMEOUT, mayDetach: false });
      const line = await commandLine(input, context);
      const install = await installCommandFor(line, context.workspace);
      // The tests run whatever came of it: they may not need what is missing.
      const installed = install ? (await run(install)).text.replace(/\[exit code \d+\]$/, '') : '';
      context.signal.throwIfAborted();
      const result = await run(line);
      return { ...result, text: installed + result.text };
    },
  });
}
