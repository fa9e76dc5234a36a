// Assumes that the subagent knows which files are meant.
import type { Host, Tool } from 'tabwright';

async function investigate(question: string, paths: string[], host: Host) {
  const task = `${question} Answer briefly.`;
  const { answer, finished } = await host.subagent(task);
  if (!finished) throw new Error(answer);
  return answer;
}

export const tools: Tool[] = [
  {
    name: 'investigate',
    description: 'Answer a question from some long files.',
    parameters: {
      type: 'object',
      properties: {
        question: { type: 'string' },
        paths: { type: 'array', items: { type: 'string' } },
      },
    },
    effect: 'read',
    run: ({ question, paths }, host) => investigate(question, paths, host),
  },
];
