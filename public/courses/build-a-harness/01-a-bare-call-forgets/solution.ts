import type { History, Message } from 'tabwright';

/** What the model is sent of the log. */
export function context(history: History): Message[] {
  return history
    .filter((entry) => entry.type === 'user')
    .map((entry) => ({ role: 'user', text: entry.text }));
}
