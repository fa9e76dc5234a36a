// What a learner's request may hold. The upstream sees the instructor's key, and with it would offer hosted
// tools, stored responses, uploaded files and other models. So a field that is not listed here is dropped, and
// a tool or a part of a message that is not listed is refused.
import * as z from 'zod';
import type { Api } from '../../../common/model-apis';

const text = z.string();
const anything = z.unknown().optional();
const optional = <Name extends string>(...names: Name[]): Record<Name, typeof anything> =>
  Object.fromEntries(names.map((name) => [name, anything])) as Record<Name, typeof anything>;
const typed = <Shape extends z.ZodRawShape>(type: string | string[], shape: Shape): z.ZodObject =>
  z.object({ type: z.literal([type].flat()), ...shape });
const textOr = (...parts: [z.ZodType, ...z.ZodType[]]): z.ZodType => z.union([text, z.array(z.union(parts))]);

/** Any other address would have the upstream fetch it. */
const inlineImage = text.startsWith('data:image/');
const functionFields = { name: text, ...optional('description', 'parameters', 'strict') };
const toolChoice = z.enum(['auto', 'none', 'required']);
const common = {
  model: text,
  ...optional('stream', 'temperature', 'top_p', 'top_k', 'min_p', 'seed', 'cache_control'),
};

const Chat = z.object({
  ...common,
  messages: z.array(
    z.object({
      role: text,
      content: textOr(
        typed('text', { text, cache_control: anything }),
        typed('image_url', { image_url: z.object({ url: inlineImage, detail: anything }) }),
      ).nullish(),
      ...optional('name', 'tool_calls', 'tool_call_id', 'reasoning', 'reasoning_content', 'reasoning_text'),
      reasoning_details: anything,
    }),
  ),
  tools: z.array(typed('function', { function: z.object(functionFields) })).optional(),
  tool_choice: z.union([toolChoice, typed('function', { function: z.object({ name: text }) })]).optional(),
  ...optional('stream_options', 'max_tokens', 'max_completion_tokens', 'stop', 'response_format'),
  ...optional(
    'reasoning_effort',
    'reasoning',
    'parallel_tool_calls',
    'frequency_penalty',
    'presence_penalty',
  ),
});

const responsesContent = textOr(
  typed(['input_text', 'output_text'], { text }),
  typed('input_image', { image_url: inlineImage, detail: anything }),
);

/** No item keeps its `id`, by which the upstream would look it up in its store. */
const Responses = z
  .object({
    ...common,
    instructions: text.nullish(),
    input: textOr(
      z.object({
        type: z.literal('message').optional(),
        role: text,
        content: responsesContent,
        phase: anything,
      }),
      typed('function_call', { call_id: text, name: text, arguments: text }),
      typed('function_call_output', { call_id: text, output: responsesContent }),
      typed('reasoning', optional('summary', 'content', 'encrypted_content', 'signature', 'format')),
    ),
    tools: z.array(typed('function', functionFields)).optional(),
    tool_choice: z.union([toolChoice, typed('function', { name: text })]).optional(),
    include: z.array(z.literal('reasoning.encrypted_content')).optional(),
    ...optional('reasoning', 'text', 'max_output_tokens', 'parallel_tool_calls', 'prompt_cache_key'),
  })
  .transform((request) => ({ ...request, store: false }));

const textBlock = typed('text', { text, cache_control: anything });
const imageBlock = typed('image', {
  source: typed('base64', { media_type: text, data: text }),
  cache_control: anything,
});

const Messages = z.object({
  ...common,
  system: textOr(textBlock).optional(),
  messages: z.array(
    z.object({
      role: text,
      content: textOr(
        textBlock,
        imageBlock,
        typed('thinking', { thinking: text, signature: anything }),
        typed('redacted_thinking', { data: text }),
        typed('tool_use', { id: text, name: text, ...optional('input', 'cache_control') }),
        typed('tool_result', {
          tool_use_id: text,
          content: textOr(textBlock, imageBlock).optional(),
          ...optional('is_error', 'cache_control'),
        }),
      ),
    }),
  ),
  tools: z
    .array(
      z.object({
        type: z.literal('custom').optional(),
        name: text,
        ...optional('description', 'input_schema', 'cache_control'),
      }),
    )
    .optional(),
  ...optional('tool_choice', 'max_tokens', 'stop_sequences', 'thinking', 'output_config'),
});

export const RELAYED_REQUESTS: Record<Api, z.ZodType<{ model: string }>> = {
  chat: Chat,
  responses: Responses,
  messages: Messages,
};
