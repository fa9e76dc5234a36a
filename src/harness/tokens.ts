import type { Message, ModelRequest } from '../model/model';
import type { Role } from './log/entry';

/** Code runs at a little over three characters a token in most vocabularies. */
export const CHARS_PER_TOKEN = 3.5;
const MESSAGE_OVERHEAD = 5;
const IMAGE_TOKENS = 800;

/** Marks the message that stands in for compacted history. */
export const SUMMARY_HEADING = '[Summary of the earlier work]';

/** An estimate, since each model has its own tokenizer. Outside ASCII, a character is about a token. */
export function estimateTokens(text: string): number {
  let wide = 0;
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) > 0x7f) wide++;
  return Math.ceil((text.length - wide) / CHARS_PER_TOKEN) + wide;
}

const sizes = new WeakMap<object, number>();

function remembered(key: object, measure: () => number): number {
  const size = sizes.get(key) ?? measure();
  sizes.set(key, size);
  return size;
}

export function messageTokens(message: Message): number {
  return remembered(message, () => {
    const calls = message.role === 'assistant' ? message.calls : [];
    const images = message.role === 'user' ? (message.images?.length ?? 0) : 0;
    const text = message.text + calls.map((call) => call.id + call.name + call.arguments).join('');
    return estimateTokens(text) + MESSAGE_OVERHEAD * (1 + calls.length) + IMAGE_TOKENS * images;
  });
}

export function tokensByRole({ messages, tools }: ModelRequest): Record<Role, number> {
  const tokens = { system: 0, tools: 0, user: 0, assistant: 0, results: 0, summary: 0 };
  for (const tool of tools) tokens.tools += remembered(tool, () => estimateTokens(JSON.stringify(tool)));
  for (const message of messages) tokens[roleOf(message)] += messageTokens(message);
  return tokens;
}

export function totalOf(tokens: Record<Role, number>): number {
  return Object.values(tokens).reduce((sum, count) => sum + count, 0);
}

function roleOf(message: Message): Role {
  if (message.role === 'tool') return 'results';
  return message.role === 'user' && message.text.startsWith(SUMMARY_HEADING) ? 'summary' : message.role;
}
