import type { Message, Pieces } from 'tabwright';

export const context: Pieces['context'] = async (history, _, host) => {
  const messages: Message[] = [];
  let room = Infinity;
  for (const turn of (await host.turns()).reverse()) {
    if ((room -= turn.tokens) < 0) break;
    messages.unshift(...turn.messages);
    if (turn.entry.type === 'user') room = Math.min(room, 200);
  }
  for (const entry of history)
    if (entry.type === 'note')
      messages.unshift({ role: 'user', text: `Note: ${entry.text}` });
  return messages;
};
