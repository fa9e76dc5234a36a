import { estimateTokens } from '../../../common/tokens';
import type { Role } from '../../harness/log/entry';
import { messageTokens, SUMMARY_HEADING } from '../../harness/tokens';
import { toolsOf } from '../../model/body';
import { readConversation } from '../../model/conversation';
import { asObjects, asText } from '../../model/json';
import type { Json, JsonObject, Message, WireBody } from '../../model/model';
import type { Protocol } from '../../model/protocol';
import { scaled, type Step } from '../ribbon/steps';

/** A piece of a request: a section of the system prompt, a tool's schema or a message. */
export interface Part {
  role: Role;
  name: string;
  /** One line of it. */
  preview: string;
  text: string;
  /** An estimate. */
  tokens: number;
}

/** Everything here is read from the body that was sent. `sections` only says where to cut the system prompt. */
export function partsOf(body: WireBody, sections: Json | undefined, protocol?: Protocol): Part[] {
  const parts = readConversation(body, protocol).messages.flatMap((message) =>
    message.role === 'system' ? promptParts(message.text, sections) : [messagePart(message)],
  );
  const isPrompt = ({ role }: Part): boolean => role === 'system';
  return [
    ...parts.filter(isPrompt),
    ...toolsOf(body).map(toolPart),
    ...parts.filter((part) => !isPrompt(part)),
  ];
}

function textPart(role: Role, name: string, text: string, tokens = estimateTokens(text)): Part {
  return { role, name, preview: text.trimStart().slice(0, 160).replace(/\s+/g, ' '), text, tokens };
}

function promptParts(prompt: string, sections: Json | undefined): Part[] {
  const parts: Part[] = [];
  let rest = prompt.trim();
  for (const section of asObjects(sections)) {
    const text = asText(section.text).trim();
    if (!text || !rest.startsWith(text)) continue;
    parts.push(textPart('system', asText(section.name), text));
    rest = rest.slice(text.length).trimStart();
  }
  if (rest) parts.push(textPart('system', parts.length > 0 ? 'the rest' : 'prompt', rest));
  // The sections share the cost of being a message, so that they add up to what the ribbon shows.
  const share =
    messageTokens({ role: 'system', text: prompt }) / parts.reduce((sum, { tokens }) => sum + tokens, 0);
  return parts.map((part) => ({ ...part, tokens: part.tokens * share }));
}

function toolPart(schema: JsonObject): Part {
  const tokens = estimateTokens(JSON.stringify(schema));
  const part = textPart('tools', asText(schema.name), JSON.stringify(schema, null, 2), tokens);
  return { ...part, preview: asText(schema.description) };
}

function messagePart(message: Message): Part {
  const tokens = messageTokens(message);
  const text = message.text + '\n[image]'.repeat(('images' in message && message.images?.length) || 0);
  if (message.role === 'tool') return textPart('results', `${message.name} result`, text, tokens);
  if (message.role === 'assistant') {
    const calls = message.calls.map((call) => `${call.name}(${call.arguments})`);
    return textPart('assistant', 'assistant', [message.text, ...calls].filter(Boolean).join('\n\n'), tokens);
  }
  const role = message.text.startsWith(SUMMARY_HEADING) ? 'summary' : 'user';
  return textPart(role, role, text, tokens);
}

export interface Difference {
  added: Part[];
  dropped: Part[];
  /** How many parts at the start are the same, which is what a server's prefix cache can reuse. */
  samePrefix: number;
}

const identityOf = ({ role, name, text }: Part): string => `${role}\n${name}\n${text}`;

/** The parts of `these` with no twin among `those`. Twins are used up, since a message can repeat. */
function without(these: Part[], those: Part[]): Part[] {
  const twins = new Map<string, number>();
  for (const identity of those.map(identityOf)) twins.set(identity, (twins.get(identity) ?? 0) + 1);
  return these.filter((part) => {
    const identity = identityOf(part);
    const left = twins.get(identity) ?? 0;
    twins.set(identity, left - 1);
    return left <= 0;
  });
}

export function differenceBetween(before: Part[], after: Part[]): Difference {
  const differs = after.findIndex((part, at) => !before[at] || identityOf(part) !== identityOf(before[at]));
  const samePrefix = differs < 0 ? after.length : differs;
  const [old, fresh] = [before.slice(samePrefix), after.slice(samePrefix)];
  // Old parts are matched from the end, as it is the newest that a compaction keeps.
  return { added: without(fresh, old), dropped: without(old.toReversed(), fresh).reverse(), samePrefix };
}

/** The body's fields other than the prompt, messages and tools, such as the model and the temperature. */
export function optionsOf({ system, instructions, messages, input, tools, ...options }: WireBody): string[] {
  return Object.entries(options).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
}

export function tokensIn(parts: Part[], step: Step): number {
  return Math.round(parts.reduce((sum, { role, tokens }) => sum + scaled(step, role, tokens), 0));
}
