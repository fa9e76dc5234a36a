// Responses and Messages want a past reply back in the order in which it came: reasoning, text and calls may
// alternate. The log keeps text and calls apart, so a reply's extras hold the order, and the reasoning itself.
import { asObjects, asText } from '../json';
import type { AssistantMessage, Json, JsonObject, ToolCall } from '../model';

export type ReplyPart =
  | { kind: 'reasoning'; block: JsonObject }
  | { kind: 'text'; text: string; phase?: Json }
  | { kind: 'call'; call: ToolCall };

/** What stands between two text blocks in a reply's text. */
export const TEXT_SEPARATOR = '\n\n';

/**
 * The order, to be stored. An entry is a reasoning block, `{type: 'call'}` or `{type: 'text', text}`, whose
 * text is left out where it is the reply's whole text.
 */
export function layoutOf(entries: JsonObject[]): JsonObject[] {
  if (entries.filter(({ type }) => type === 'text').length > 1) return entries;
  return entries.map(({ text, ...entry }) => (entry.type === 'text' || !text ? entry : { ...entry, text }));
}

/** The message's own text and calls always go whole, whatever the layout says: it may have come in a link. */
export function partsOf(
  message: AssistantMessage,
  stored: Json | undefined,
  reasoningTypes: string[],
): ReplyPart[] {
  const layout = asObjects(stored);
  const blocks = layout.filter(({ type }) => type === 'text').map(({ text }) => asText(text));
  const texts = blocks.join(TEXT_SEPARATOR) === message.text ? blocks : [message.text];
  const calls = [...message.calls];
  const parts: ReplyPart[] = [];

  function addText(phase?: Json): void {
    const text = texts.shift();
    if (text?.trim()) parts.push({ kind: 'text', text, phase });
  }
  function addCalls(count: number): void {
    for (const call of calls.splice(0, count)) parts.push({ kind: 'call', call });
  }

  for (const entry of layout) {
    if (entry.type === 'text') addText(entry.phase);
    else if (entry.type === 'call') addCalls(1);
    else if (reasoningTypes.includes(asText(entry.type))) parts.push({ kind: 'reasoning', block: entry });
  }
  addText();
  addCalls(calls.length);
  // Both APIs refuse reasoning that nothing follows.
  return parts.slice(0, parts.findLastIndex(({ kind }) => kind !== 'reasoning') + 1);
}
