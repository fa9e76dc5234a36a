import type { Tool } from 'tabwright';

export const tools: Tool[] = [
  {
    name: 'year',
    description: 'The present year.',
    parameters: { type: 'object' },
    effect: 'read',
    run: () => String(new Date().getFullYear()),
  },
];
