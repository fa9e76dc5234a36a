import type { History, Message } from 'tabwright';

/** What the model is sent of the log. */
export function context(history: History): Message[] {
  const newest = history.findLast((entry) => entry.type === 'user');
  return newest ? [{ role: 'user', text: newest.text }] : [];
}
