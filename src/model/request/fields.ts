// What the protocols' writers have in common.
import { isObject } from '../json';
import type { Json, JsonObject, Message, ModelRequest } from '../model';
import type { Quirks } from './quirks';
import type { WireSettings } from '../protocol';

/** The harness writes these, so an endpoint's extra body cannot. */
export const RESERVED_FIELDS = ['model', 'messages', 'input', 'system', 'instructions', 'tools'];

export const CACHE_MARK = { type: 'ephemeral' };

type Fields = Record<string, Json | undefined>;

/**
 * A body's optional fields, with the endpoint's own, and without those that are unset or that the server
 * refuses. A name such as `reasoning.effort` is a field of an object.
 */
export function optionalFields(fields: Fields, { extraBody = {} }: WireSettings, quirks: Quirks): JsonObject {
  const body: JsonObject = {};
  for (const [path, value] of Object.entries(fields)) {
    const [name = path, inner] = path.split('.');
    if (value == null || quirks.omit.includes(path)) continue;
    body[name] = inner ? { ...(body[name] as JsonObject), [inner]: value } : value;
  }
  for (const [name, value] of Object.entries(extraBody)) {
    const ours = body[name];
    if (RESERVED_FIELDS.includes(name) || quirks.omit.includes(name)) continue;
    const isPartOfOurs = isObject(value) && isObject(ours) && !('type' in value);
    body[name] = isPartOfOurs ? { ...ours, ...value } : value;
  }
  return Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
}

/** Writing to Claude's cache costs extra, which pays only when a later request starts with this one. */
export function cacheControl(request: ModelRequest, quirks: Quirks): JsonObject | undefined {
  return quirks.cache === 'automatic' && !request.standalone ? CACHE_MARK : undefined;
}

/** For the APIs that keep the system prompt outside the conversation. */
export function splitSystem(messages: Message[]): { system: string; rest: Message[] } {
  const count = messages.findIndex(({ role }) => role !== 'system');
  const opening = count < 0 ? messages : messages.slice(0, count);
  return { system: opening.map(({ text }) => text).join('\n\n'), rest: messages.slice(opening.length) };
}
