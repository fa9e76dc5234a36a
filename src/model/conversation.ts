import { asObject, asObjects, asText } from './json';
import type { Json, JsonObject, Message, WireBody } from './model';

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

/** The words of a wire message's content, which is a string or a list of parts. */
export function textOf(content: Json | undefined): string {
  if (typeof content === 'string') return content;
  return asObjects(content)
    .map((part) => asText(part.text))
    .join('');
}

export function toolNames(body: WireBody): string[] {
  return asObjects(body.tools).map((tool) => asText(asObject(tool.function).name));
}

/** Reads a wire body back, so that a script can react only to what was really sent. */
export function readConversation(body: WireBody): Conversation {
  const callNames = new Map<string, string>();
  const messages = body.messages.map((wire) => readMessage(wire, callNames));
  return {
    messages,
    last: messages.at(-1) ?? { role: 'user', text: '' },
    tools: toolNames(body),
    step: messages.filter((message) => message.role === 'assistant').length,
    body,
  };
}

function readMessage(wire: JsonObject, callNames: Map<string, string>): Message {
  const text = textOf(wire.content);
  if (wire.role === 'system') return { role: 'system', text };
  if (wire.role === 'tool') {
    const callId = asText(wire.tool_call_id);
    return { role: 'tool', callId, name: callNames.get(callId) ?? '', text };
  }
  if (wire.role === 'assistant') {
    const calls = asObjects(wire.tool_calls).map((call) => {
      const called = asObject(call.function);
      return { id: asText(call.id), name: asText(called.name), arguments: asText(called.arguments) };
    });
    for (const call of calls) callNames.set(call.id, call.name);
    return { role: 'assistant', text, calls };
  }
  const images = asObjects(wire.content)
    .map((part) => asText(asObject(part.image_url).url))
    .filter(Boolean);
  return { role: 'user', text, ...(images.length > 0 && { images }) };
}
