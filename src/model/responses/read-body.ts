import { itemsOf, textOf } from '../body';
import { asObjects, asText } from '../json';
import type { AssistantMessage, Json, Message, WireBody } from '../model';

/** The items of one reply, which lie side by side in `input`, become one message again. */
export function readBody(body: WireBody): Message[] {
  const instructions = asText(body.instructions);
  const messages: Message[] = instructions ? [{ role: 'system', text: instructions }] : [];
  function reply(): AssistantMessage {
    if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', text: '', calls: [] });
    return messages.at(-1) as AssistantMessage;
  }

  for (const item of itemsOf(body)) {
    const callId = asText(item.call_id);
    if (item.type === 'function_call') {
      reply().calls.push({ id: callId, name: asText(item.name), arguments: asText(item.arguments) });
    } else if (item.type === 'function_call_output') {
      messages.push({ role: 'tool', callId, name: '', ...contentOf(item.output) });
    } else if (item.type === 'reasoning') {
      reply().reasoning = (reply().reasoning ?? '') + (textOf(item.summary) || textOf(item.content));
    } else if (item.role === 'assistant') {
      reply().text += (reply().text && '\n\n') + textOf(item.content);
    } else {
      messages.push({ role: 'user', ...contentOf(item.content) });
    }
  }
  return messages;
}

function contentOf(content: Json | undefined): { text: string; images?: string[] } {
  const images = asObjects(content)
    .map((part) => asText(part.image_url))
    .filter(Boolean);
  return { text: textOf(content), ...(images.length > 0 && { images }) };
}
