import { asObjects } from '../json';
import type { Json, JsonObject } from '../model';
import { memoize } from '../memoize';
import type { Quirks } from '../request/quirks';

const ACKNOWLEDGEMENT = { role: 'assistant', content: 'I have the results.' };

const parts = (content: Json | undefined): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);

/** The same two messages always give the same object, so the request's prefix stays as it was. */
const joined = memoize((first: JsonObject) =>
  memoize((second: JsonObject): JsonObject => ({
    ...second,
    role: first.role ?? 'user',
    content:
      typeof first.content === 'string' && typeof second.content === 'string'
        ? `${first.content}\n\n${second.content}`
        : [...parts(first.content), ...parts(second.content)],
  })),
);

const asUser = memoize((message: JsonObject): JsonObject => ({ ...message, role: 'user' }));

/** Puts messages in an order of roles that the server's chat template accepts. */
export function arrangeTurns(messages: JsonObject[], quirks: Quirks): JsonObject[] {
  // Models without tool calls tend to have the strictest templates.
  const alternate = quirks.alternate || !quirks.systemRole || quirks.tools === 'text';
  const turns: JsonObject[] = [];
  for (const original of messages) {
    const previous = turns.at(-1);
    const canBeSystem = quirks.systemRole && (!previous || previous.role === 'system');
    const message = original.role === 'system' && !canBeSystem ? asUser(original) : original;
    const canJoin = message.role === 'system' || (alternate && message.role !== 'tool');
    if (previous && previous.role === message.role && canJoin) {
      turns[turns.length - 1] = joined(previous)(message);
    } else if (alternate && previous?.role === 'tool' && message.role === 'user') {
      turns.push(ACKNOWLEDGEMENT, message);
    } else {
      turns.push(message);
    }
  }
  return turns;
}
