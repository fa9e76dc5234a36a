import type { History, Message } from 'tabwright';

export function context(history: History): Message[] {
  let text = '';
  for (const entry of history) {
    if (entry.type === 'user') text += `${entry.text}\n`;
  }
  return [{ role: 'user', text }];
}
