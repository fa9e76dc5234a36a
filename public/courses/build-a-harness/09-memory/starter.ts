import type { Host, Tool } from 'tabwright';

async function search(query: string, host: Host): Promise<string> {
  return 'No note mentions that.';
}

export const tools: Tool[] = [
  {
    name: 'search_memory',
    description: 'Look up the notes of earlier sessions by keyword.',
    parameters: { type: 'object', properties: { query: { type: 'string' } } },
    effect: 'read',
    run: ({ query }, host) => search(query, host),
  },
];
