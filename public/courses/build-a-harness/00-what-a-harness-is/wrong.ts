import type { History, Message } from 'tabwright';

// Takes the first message, which is also the newest only once.
export function context(history: History): Message[] {
  const entry = history.find((entry) => entry.type === 'user');
  return entry ? [{ role: 'user', text: entry.text }] : [];
}
