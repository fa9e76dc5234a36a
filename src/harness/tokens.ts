import type { Message, ModelRequest } from '../model/model';
import type { Role } from './log/entry';

export const CHARS_PER_TOKEN = 4;
const MESSAGE_OVERHEAD = 8;
const IMAGE_TOKENS = 800;

/** Marks the message that stands in for compacted history. */
export const SUMMARY_HEADING = '[Summary of the earlier work]';

/**
 * An estimate, since each model has its own tokenizer. Tokens break where the kind of character changes,
 * so hashes, numbers and scripts outside ASCII cost far more than their length suggests.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let previous: CharacterKind = 'space';
  for (let index = 0; index < text.length; index++) {
    const kind = kindOf(text.charCodeAt(index));
    const continuesWord = kind === 'lower' && previous === 'upper';
    tokens += kind === previous || continuesWord ? COST_WITHIN[kind] : COST_TO_START[kind];
    previous = kind;
  }
  return Math.ceil(Math.max(tokens, text.length / CHARS_PER_TOKEN));
}

/** A text's length in characters, with dense text counting for more. Limits on results are in this unit. */
export function weightOf(text: string): number {
  return estimateTokens(text) * CHARS_PER_TOKEN;
}

type CharacterKind = 'lower' | 'upper' | 'digit' | 'space' | 'symbol' | 'wide';
const COST_TO_START = { lower: 0.8, upper: 0.9, digit: 1.2, space: 0.1, symbol: 0.6, wide: 1 };
const COST_WITHIN = { lower: 0.06, upper: 0.3, digit: 0.4, space: 0.1, symbol: 0.25, wide: 0.9 };

function kindOf(code: number): CharacterKind {
  if (code >= 97 && code <= 122) return 'lower';
  if (code >= 65 && code <= 90) return 'upper';
  if (code >= 48 && code <= 57) return 'digit';
  if (code === 32) return 'space';
  return code > 127 ? 'wide' : 'symbol';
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
