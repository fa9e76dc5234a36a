import * as z from 'zod';
import { recall, type Memory, type PastSession } from '../harness/memory/recall';
import { defineTool, type Tool } from '../harness/tool';

const MAX_HITS = 5;

/** `sessions` gives the project's other sessions. */
export function searchMemory(sessions: () => Promise<PastSession[]>): Tool {
  return defineTool({
    name: 'search_memory',
    description: 'Look up earlier sessions by keyword.',
    effect: 'read',
    input: z.object({ query: z.string().trim().min(1) }),
    async run({ query }, { log }) {
      const earlier = await sessions();
      // This session counts too: its notes may have left the context, and it may have deleted others'.
      const present = { id: '', title: '', entries: log.entries };
      const hits = recall(query, [...earlier, present])
        .filter(({ session, kind }) => session !== present || kind === 'note')
        .slice(0, MAX_HITS);
      if (hits.length > 0) return { text: hits.map(describe).join('\n\n') };
      return {
        text:
          earlier.length > 0
            ? 'No earlier session mentions that. Try other keywords.'
            : 'This project has no earlier sessions.',
      };
    },
  });
}

function describe({ session, kind, time, text }: Memory): string {
  const day = new Date(time).toISOString().slice(0, 10);
  const source = session.id ? `session "${session.title || session.id}"` : 'this session';
  return `[${kind} of ${day}, in ${source}]\n${text}`;
}
