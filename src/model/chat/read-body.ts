import { itemsOf, textOf } from '../body';
import { asObject, asObjects, asText } from '../json';
import type { JsonObject, Message, WireBody } from '../model';

export const readBody = (body: WireBody): Message[] => itemsOf(body).map(readMessage);

function readMessage(wire: JsonObject): Message {
  const text = textOf(wire.content);
  if (wire.role === 'system') return { role: 'system', text };
  if (wire.role === 'tool') return { role: 'tool', callId: asText(wire.tool_call_id), name: '', text };
  if (wire.role === 'assistant') {
    const calls = asObjects(wire.tool_calls).map((call) => {
      const called = asObject(call.function);
      return { id: asText(call.id), name: asText(called.name), arguments: asText(called.arguments) };
    });
    return { role: 'assistant', text, calls };
  }
  const images = asObjects(wire.content)
    .map((part) => asText(asObject(part.image_url).url))
    .filter(Boolean);
  return { role: 'user', text, ...(images.length > 0 && { images }) };
}
