import { toolNames } from './body';
import { readBody } from './chat/read-body';
import type { Message, WireBody } from './model';
import type { Protocol } from './protocol';

/** A request as its recipient sees it. */
export interface Conversation {
  messages: Message[];
  /** The newest message. */
  last: Message;
  /** The names of the tools on offer. */
  tools: string[];
  /** How many assistant messages there are so far. */
  step: number;
  body: WireBody;
}

/** Reads a wire body back, so that a script can react only to what was really sent. */
export function readConversation(
  body: WireBody,
  protocol: Pick<Protocol, 'readBody'> = { readBody },
): Conversation {
  const callNames = new Map<string, string>();
  // On the wire, a result names only the id of its call.
  const messages = protocol.readBody(body).map((message) => {
    if (message.role === 'assistant') for (const { id, name } of message.calls) callNames.set(id, name);
    return message.role === 'tool' ? { ...message, name: callNames.get(message.callId) ?? '' } : message;
  });
  return {
    messages,
    last: messages.at(-1) ?? { role: 'user', text: '' },
    tools: toolNames(body),
    step: messages.filter((message) => message.role === 'assistant').length,
    body,
  };
}
