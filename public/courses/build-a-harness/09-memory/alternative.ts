import type { Tool } from 'tabwright';

export const tools: Tool[] = [
  {
    name: 'search_memory',
    description: 'Search old notes.',
    parameters: { type: 'object', properties: { query: { type: 'string' } } },
    effect: 'read',
    async run(input, host) {
      const pattern = new RegExp(input.query.split(/\W+/).join('|'), 'i');
      const hits: string[] = [];
      for (const history of await host.pastSessions())
        for (const entry of history)
          if (entry.type === 'note' && pattern.test(entry.text))
            hits.unshift(`- ${entry.text}`);
      return hits.length > 0 ? hits.slice(0, 3).join('\n') : 'Nothing.';
    },
  },
];
