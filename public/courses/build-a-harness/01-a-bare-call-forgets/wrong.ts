import type { History, Message } from 'tabwright';

// Remembers one message back, and no further.
export function context(history: History): Message[] {
  return history
    .filter((entry) => entry.type === 'user')
    .slice(-2)
    .map((entry) => ({ role: 'user', text: entry.text }));
}
