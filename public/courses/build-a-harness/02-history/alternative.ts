import type { Entry, History, Message } from 'tabwright';

function toMessages(entry: Entry): Message[] {
  switch (entry.type) {
    case 'user':
      return [{ role: 'user', text: entry.text }];
    case 'assistant':
      return [{ role: 'assistant', text: entry.text, calls: [] }];
    default:
      return [];
  }
}

export const context = (history: History) => history.flatMap(toMessages);
