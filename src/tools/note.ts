import * as z from 'zod';
import { notesOf, forgottenIn } from '../harness/memory/notes';
import { defineTool } from '../harness/tool';

const MAX_LENGTH = 500;

export const note = defineTool({
  name: 'note',
  description: 'Keep a short fact for later.',
  effect: 'read',
  input: z.object({ text: z.string().trim().min(1) }),
  async run({ text }, { log }) {
    if (text.length > MAX_LENGTH) {
      throw new Error(
        `That is ${text.length} characters and a note holds ${MAX_LENGTH}, so nothing was kept. Keep one fact in each.`,
      );
    }
    const kept = notesOf(log.history, forgottenIn(log.entries));
    if (kept.some((each) => each.text === text)) return { text: 'Already noted.' };
    log.append({ type: 'note', text, by: 'agent' });
    return { text: 'Noted.' };
  },
});
