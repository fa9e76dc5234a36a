import type { Host, Tool } from 'tabwright';

async function investigate(question: string, paths: string[], host: Host) {
  const texts = await Promise.all(paths.map((path) => host.read(path)));
  return texts.join('\n');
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
