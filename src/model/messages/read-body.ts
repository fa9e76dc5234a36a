import { itemsOf, textOf } from '../body';
import { asObject, asObjects, asText } from '../json';
import type { Json, JsonObject, Message, WireBody } from '../model';

export function readBody(body: WireBody): Message[] {
  const system = textOf(body.system);
  const turns = itemsOf(body).flatMap((turn) =>
    turn.role === 'assistant' ? [readReply(turn.content)] : readUserTurn(turn.content),
  );
  return system ? [{ role: 'system', text: system }, ...turns] : turns;
}

const ofType = (content: Json | undefined, type: string): JsonObject[] =>
  asObjects(content).filter((block) => block.type === type);

function readReply(content: Json | undefined): Message {
  const calls = ofType(content, 'tool_use').map(({ id, name, input }) => ({
    id: asText(id),
    name: asText(name),
    arguments: JSON.stringify(input ?? {}),
  }));
  const reasoning = ofType(content, 'thinking')
    .map((block) => asText(block.thinking))
    .join('');
  return { role: 'assistant', text: textOf(content), calls, ...(reasoning && { reasoning }) };
}

/** One turn holds all the results of a reply, and whatever the user and the harness said after them. */
function readUserTurn(content: Json | undefined): Message[] {
  if (typeof content === 'string') return [{ role: 'user', text: content }];
  const messages: Message[] = [];
  for (const block of asObjects(content)) {
    const last = messages.at(-1);
    if (block.type === 'tool_result') {
      const images = ofType(block.content, 'image').map(dataUrlOf);
      const result = { callId: asText(block.tool_use_id), name: '', text: textOf(block.content) };
      messages.push({ role: 'tool', ...result, ...(images.length > 0 && { images }) });
    } else if (block.type !== 'image') messages.push({ role: 'user', text: asText(block.text) });
    else if (last?.role === 'user') (last.images ??= []).push(dataUrlOf(block));
    else messages.push({ role: 'user', text: '', images: [dataUrlOf(block)] });
  }
  return messages;
}

function dataUrlOf(image: JsonObject): string {
  const source = asObject(image.source);
  return `data:${asText(source.media_type)};base64,${asText(source.data)}`;
}
