import * as z from 'zod';
import { defineTool, type SubagentReport, type ToolContext } from '../harness/tool';

export const delegate = defineTool({
  name: 'delegate',
  description: 'Give a self-contained task to a subagent; get its answer.',
  input: z.object({ task: z.string().min(1) }),
  // Starting one changes nothing. Each of its own calls goes through the policy.
  effect: 'read',
  alone: true,

  async run({ task }, context) {
    const { session, answer, finished } = await askSubagent(task, 'write', context);
    return { text: answer, failed: !finished, details: { subagents: [session] } };
  },
});

export function askSubagent(
  task: string,
  access: 'read' | 'write',
  { startSubagent, callId, onOutput }: ToolContext,
): Promise<SubagentReport> {
  if (!startSubagent) throw new Error('This harness has no subagents. Do the task yourself.');
  return startSubagent({ task, access, callId, onOutput });
}
