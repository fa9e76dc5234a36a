import type { ToolContext } from '../harness/tool';

export interface SubagentReport {
  /** Its session, whose log is open to inspection. */
  session: string;
  /** Its final answer, or why it has none. This is all that the parent sees. */
  answer: string;
  finished: boolean;
}

/** Runs the loop again with a fresh context, under the parent's policy, budget and Stop. */
export type StartSubagent = (
  task: string,
  access: 'read' | 'write',
  context: ToolContext,
) => Promise<SubagentReport>;
