import * as z from 'zod';
import { clamp } from '../harness/context/clamp';
import { defineTool, type SubagentReport } from '../harness/tool';
import { askSubagent } from './delegate';

const MAX_TASKS = 8;
const MAX_AT_ONCE = 4;

export const fanOut = defineTool({
  name: 'fan_out',
  description: 'Run one subagent per task, read-only unless write is set.',
  input: z.object({
    tasks: z.array(z.string().min(1)).min(1).max(MAX_TASKS),
    write: z.boolean().optional(),
  }),
  effect: 'read',
  alone: true,

  async run({ tasks, write }, context) {
    const reports: SubagentReport[] = [];
    const waiting = tasks.entries();
    const takeTasks = async (): Promise<void> => {
      for (const [index, task] of waiting) {
        if (!context.signal.aborted)
          reports[index] = await askSubagent(task, write ? 'write' : 'read', context);
      }
    };
    // A local endpoint serves one request at a time, and would lose its cache at each change of context.
    await Promise.all(Array.from({ length: write || context.model?.local ? 1 : MAX_AT_ONCE }, takeTasks));

    // Each answer gets its share, or one long answer would push the others out of the result.
    const share = Math.floor(context.limit / tasks.length) - 20;
    const answers = tasks.map(
      (_, index) => `Task ${index + 1}:\n${clamp(reports[index]?.answer ?? 'Not started.', share)}`,
    );
    return {
      text: answers.join('\n\n'),
      failed: tasks.some((_, index) => !reports[index]?.finished),
      details: { subagents: reports.flatMap(({ session }) => [session]) },
    };
  },
});
