import { writtenTokens } from '../../model/model';
import type { EntryOf } from '../log/entry';
import { isEstimate } from '../tokens';
import { costOf, type Prices } from './cost';
import type { Span } from './spans';
import { totalsOf } from './totals';

/** The version of OpenTelemetry's semantic conventions for GenAI that the names below follow. */
export const CONVENTIONS = '1.41.0';

export type Attributes = Record<string, string | number | boolean | string[] | undefined>;

/** Where the conventions spell a provider otherwise than we do. */
const PROVIDERS = new Map([
  ['gemini', 'gcp.gemini'],
  ['mistral', 'mistral_ai'],
]);

const agentName = (span: Span): string => (span.kind === 'run' ? 'tabwright' : 'subagent');

/** The model may call a tool by any text at all, and that is content. */
const toolName = (name: string): string => (/^[\w-]{1,64}$/.test(name) ? name : 'unknown');

export function nameOf(span: Span): string {
  switch (span.kind) {
    case 'run':
    case 'subagent':
      return `invoke_agent ${agentName(span)}`;
    case 'chat':
      return `chat ${span.request.model.name}`;
    case 'tool':
      return `execute_tool ${toolName(span.call.name)}`;
    case 'approval':
      return 'approval';
  }
}

/** Names, counts and outcomes: nothing that the user, the model or a file said. */
export function attributesOf(span: Span, prices: Prices): Attributes {
  switch (span.kind) {
    case 'run':
    case 'subagent': {
      const { input, output, cached, cost } = totalsOf([span], prices);
      const model = span.children.find((child) => child.kind === 'chat')?.request.model;
      return {
        'gen_ai.operation.name': 'invoke_agent',
        'gen_ai.agent.name': agentName(span),
        'gen_ai.conversation.id': span.session,
        ...(model && modelAttributes(model)),
        ...usageAttributes({ input, output, cached }, cost),
        'tabwright.stop.reason': span.stop?.reason,
      };
    }
    case 'chat': {
      const { request, reply } = span;
      return {
        'gen_ai.operation.name': 'chat',
        ...modelAttributes(request.model),
        ...(reply && usageAttributes(reply.usage, costOf(request.model, reply.usage, prices))),
        'gen_ai.response.finish_reasons': reply && [finishOf(reply)],
        'tabwright.purpose': request.purpose,
        'tabwright.usage.estimated': (reply && isEstimate(request, reply)) || undefined,
      };
    }
    case 'tool':
      return {
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': toolName(span.call.name),
        'gen_ai.tool.call.id': span.call.id,
        'gen_ai.tool.type': 'function',
        'process.exit.code': span.result?.details.exitCode,
      };
    case 'approval':
      return { 'tabwright.approval.answer': span.approval.answer, 'tabwright.approval.by': span.approval.by };
  }
}

/** What was said. It goes out only when asked for. */
export function contentOf(span: Span): Attributes {
  switch (span.kind) {
    case 'run':
    case 'subagent':
      return {
        'gen_ai.input.messages': JSON.stringify([
          { role: 'user', parts: [{ type: 'text', content: span.task }] },
        ]),
        'tabwright.stop.message': span.stop?.message,
      };
    case 'chat':
      return { 'gen_ai.output.messages': span.reply && JSON.stringify([outputMessage(span.reply)]) };
    case 'tool':
      return {
        'gen_ai.tool.call.arguments': span.call.arguments,
        'gen_ai.tool.call.result': span.result?.text,
      };
    case 'approval':
      return {
        'tabwright.approval.reason': span.approval.reason,
        'tabwright.approval.words': span.approval.words,
      };
  }
}

function modelAttributes({ name, provider }: EntryOf<'request'>['model']): Attributes {
  return { 'gen_ai.provider.name': PROVIDERS.get(provider) ?? provider, 'gen_ai.request.model': name };
}

function usageAttributes(usage: EntryOf<'assistant'>['usage'], cost: number | undefined): Attributes {
  return {
    'gen_ai.usage.input_tokens': usage.input,
    'gen_ai.usage.output_tokens': writtenTokens(usage),
    'gen_ai.usage.cache_read.input_tokens': usage.cached,
    'gen_ai.usage.cache_creation.input_tokens': usage.cacheWrite,
    'tabwright.cost.usd': cost,
  };
}

function finishOf({ finish, calls }: EntryOf<'assistant'>): string {
  return finish === 'stop' && calls.length > 0 ? 'tool_call' : finish;
}

function outputMessage(reply: EntryOf<'assistant'>): object {
  const parts = [
    ...(reply.reasoning ? [{ type: 'reasoning', content: reply.reasoning }] : []),
    ...(reply.text ? [{ type: 'text', content: reply.text }] : []),
    ...reply.calls.map(({ id, name, arguments: args }) => ({ type: 'tool_call', id, name, arguments: args })),
  ];
  return { role: 'assistant', parts, finish_reason: finishOf(reply) };
}
