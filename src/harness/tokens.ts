import { estimateTokens, IMAGE_TOKENS } from '../../common/tokens';
import { memoize } from '../model/memoize';
import type { Message, ModelRequest, ToolSchema } from '../model/model';
import type { EntryOf, Role } from './log/entry';

const MESSAGE_OVERHEAD = 8;

/** Marks the message that stands in for compacted history. */
export const SUMMARY_HEADING = '[Summary of the earlier work]';

export const messageTokens = memoize((message: Message): number => {
  const calls = message.role === 'assistant' ? message.calls : [];
  const images = 'images' in message ? (message.images?.length ?? 0) : 0;
  const text = message.text + calls.map((call) => call.id + call.name + call.arguments).join('');
  return estimateTokens(text) + MESSAGE_OVERHEAD * (1 + calls.length) + IMAGE_TOKENS * images;
});

const toolTokens = memoize((tool: ToolSchema): number => estimateTokens(JSON.stringify(tool)));

export function tokensByRole({ messages, tools }: ModelRequest): Record<Role, number> {
  const tokens = { system: 0, tools: 0, user: 0, assistant: 0, results: 0, summary: 0 };
  for (const tool of tools) tokens.tools += toolTokens(tool);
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

/** Whether a reply's figures are our own estimate. A scripted model has no tokenizer, so its figures always are. */
export function isEstimate({ model }: EntryOf<'request'>, { usage }: EntryOf<'assistant'>): boolean {
  return Boolean(usage.estimated) || model.provider === 'scripted';
}
