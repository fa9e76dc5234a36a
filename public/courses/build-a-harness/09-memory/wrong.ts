// The oldest note comes first, and so a stale fact wins.
import type { Host, Tool } from 'tabwright';

async function search(query: string, host: Host): Promise<string> {
  const wanted = wordsOf(query);
  const hits = (await host.pastSessions())
    .flat()
    .filter((entry) => entry.type === 'note')
    .map((note) => note.text)
    .filter((text) => wordsOf(text).some((word) => wanted.includes(word)));
  return hits.slice(0, 3).join('\n') || 'No note mentions that.';
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\w+/g) ?? [];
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
