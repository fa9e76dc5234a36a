// What can be read from a request body without knowing its protocol.
import { asObject, asObjects, asText } from './json';
import type { Json, JsonObject, WireBody } from './model';

/** The field that holds the conversation. */
export const itemsField = (body: JsonObject): 'messages' | 'input' =>
  'input' in body && !('messages' in body) ? 'input' : 'messages';

/** The part of a body that grows from step to step. */
export const itemsOf = (body: WireBody): JsonObject[] => body[itemsField(body)] as JsonObject[];

/** The field keeps its place, so that a body comes back byte for byte. */
export const withItems = (frame: JsonObject, items: JsonObject[]): WireBody =>
  ({ ...frame, [itemsField(frame)]: items }) as WireBody;

/** Each tool's name, description and schema. Chat Completions wraps them in `function`. */
export const toolsOf = (body: WireBody): JsonObject[] =>
  asObjects(body.tools).map((tool) => asObject(tool.function ?? tool));

export const toolNames = (body: WireBody): string[] => toolsOf(body).map((tool) => asText(tool.name));

/** The words of some content, which is a string or a list of parts. */
export function textOf(content: Json | undefined): string {
  if (typeof content === 'string') return content;
  return asObjects(content)
    .map((part) => asText(part.text))
    .join('');
}
