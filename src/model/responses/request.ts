// Stateless: nothing is stored at the server, so each request holds the whole history, its reasoning included.
import { withItems } from '../body';
import { hashedCallId } from '../call-ids';
import { memoize } from '../memoize';
import type { Json, JsonObject, Message, ToolSchema, WireBody } from '../model';
import { cacheControl, optionalFields, splitSystem } from '../request/fields';
import type { Quirks } from '../request/quirks';
import { partsOf, type ReplyPart } from '../request/reply-parts';
import type { WireRequest, WireSettings } from '../protocol';

const MIN_OUTPUT_TOKENS = 16;

export function createWriter(settings: WireSettings, quirks: Quirks): (request: WireRequest) => WireBody {
  const toItems = memoize(itemsFor);
  // Left out, `strict` turns itself on, and then every optional argument is required.
  const toTool = memoize(({ name, description, parameters }: ToolSchema): JsonObject => ({
    type: 'function',
    name,
    description,
    parameters,
    strict: false,
  }));
  // Requests with one key go to one machine, which has their common start in its cache.
  const toCacheKey = memoize((first: Message) => hashedCallId(first.text.slice(0, 2000)));

  return (request) => {
    const { system, rest } = splitSystem(request.messages);
    const { maxOutputTokens, replySchema } = request;
    const frame = {
      model: settings.model,
      ...(system && { instructions: system }),
      input: [],
      ...(request.tools.length > 0 && { tools: request.tools.map(toTool) }),
      ...optionalFields(
        {
          stream: true,
          store: false,
          include: ['reasoning.encrypted_content'],
          'reasoning.effort': settings.reasoningEffort,
          'reasoning.summary': settings.reasoningEffort === 'none' ? undefined : 'auto',
          max_output_tokens: maxOutputTokens && Math.max(maxOutputTokens, MIN_OUTPUT_TOKENS),
          temperature: settings.temperature,
          'text.format': replySchema && {
            type: 'json_schema',
            name: 'reply',
            schema: replySchema,
            strict: false,
          },
          prompt_cache_key: quirks.cache === 'keyed' && rest[0] ? toCacheKey(rest[0]) : undefined,
          cache_control: cacheControl(request, quirks),
        },
        settings,
        quirks,
      ),
    };
    return withItems(frame, rest.flatMap(toItems));
  };
}

function itemsFor(message: Message): JsonObject[] {
  switch (message.role) {
    case 'system':
    case 'user':
      return [{ type: 'message', role: 'user', content: contentOf(message) }];
    case 'tool':
      return [{ type: 'function_call_output', call_id: message.callId, output: contentOf(message) }];
    case 'assistant':
      return partsOf(message, message.extras?.output, ['reasoning']).map(replyItem);
  }
}

function contentOf({ text, images = [] }: { text: string; images?: string[] }): Json {
  if (images.length === 0) return text;
  const parts: JsonObject[] = images.map((url) => ({ type: 'input_image', image_url: url, detail: 'auto' }));
  return text ? [{ type: 'input_text', text }, ...parts] : parts;
}

function replyItem(part: ReplyPart): JsonObject {
  switch (part.kind) {
    case 'reasoning':
      return part.block;
    case 'text':
      return {
        type: 'message',
        role: 'assistant',
        content: part.text,
        ...(part.phase && { phase: part.phase }),
      };
    case 'call': {
      const { id, name, arguments: args } = part.call;
      return { type: 'function_call', call_id: id, name, arguments: args };
    }
  }
}
