import * as z from 'zod';
import { defineTool, type Tool } from '../harness/tool';
import type { StartSubagent } from './subagents';

export function delegate(start: StartSubagent): Tool {
  return defineTool({
    name: 'delegate',
    description: 'Give a self-contained task to a subagent; get its answer.',
    input: z.object({ task: z.string().min(1) }),
    // Starting one changes nothing. Each of its own calls goes through the policy.
    effect: 'read',
    alone: true,

    async run({ task }, context) {
      const { session, answer, finished } = await start(task, 'write', context);
      return { text: answer, failed: !finished, details: { subagents: [session] } };
    },
  });
}
