import type { History, Message } from 'tabwright';

/** What the model is sent of the log. */
export function context(history: History): Message[] {
  const messages: Message[] = [];
  for (const entry of history) {
    if (entry.type === 'user')
      messages.push({ role: 'user', text: entry.text });
    if (entry.type === 'assistant')
      messages.push({ role: 'assistant', text: entry.text });
  }
  return messages;
}
