import type { History, Message } from 'tabwright';

// Sends every word, but as if the user had said it all.
export function context(history: History): Message[] {
  return history
    .filter((entry) => entry.type === 'user' || entry.type === 'assistant')
    .map((entry) => ({ role: 'user', text: entry.text }));
}
