import { asObject, asObjects, parseJson } from '../json';
import { memoize } from '../memoize';
import type { JsonObject, Message, ToolSchema, WireBody } from '../model';
import { CACHE_MARK, cacheControl, optionalFields, splitSystem } from '../request/fields';
import type { Quirks } from '../request/quirks';
import { partsOf, type ReplyPart } from '../request/reply-parts';
import type { WireRequest, WireSettings } from '../protocol';
import { withCacheMarks } from './cache';
import { outputSchema } from './output-schema';
import { thinkingFields } from './thinking';

export function createWriter(settings: WireSettings, quirks: Quirks): (request: WireRequest) => WireBody {
  const toTurn = memoize(turnFor);
  const toTool = memoize(({ name, description, parameters }: ToolSchema): JsonObject => ({
    name,
    description,
    input_schema: { ...parameters, type: 'object' },
  }));

  return (request) => {
    const { system, rest } = splitSystem(request.messages);
    const turns = alternating(rest.map(toTurn));
    const isCached = quirks.cache !== 'none' && !request.standalone;
    // The prompt has a mark of its own, so that it and the tools stay cached through a compaction.
    const prompt = { type: 'text', text: system, ...(isCached && { cache_control: CACHE_MARK }) };
    return {
      model: settings.model,
      ...(system && { system: [prompt] }),
      messages: isCached ? withCacheMarks(turns, quirks.cache) : turns,
      ...(request.tools.length > 0 && { tools: request.tools.map(toTool) }),
      ...optionalFields(
        {
          stream: true,
          ...thinkingFields(request, settings, quirks),
          temperature: settings.temperature,
          stop_sequences: request.stop,
          'output_config.format': request.replySchema && {
            type: 'json_schema',
            schema: outputSchema(request.replySchema),
          },
          cache_control: cacheControl(request, quirks),
        },
        settings,
        quirks,
      ),
    };
  };
}

function turnFor(message: Message): JsonObject {
  if (message.role === 'assistant') {
    const parts = partsOf(message, message.extras?.content, ['thinking', 'redacted_thinking']);
    return { role: 'assistant', content: parts.map(replyBlock) };
  }
  const content = blocksOf(message);
  if (message.role !== 'tool') return { role: 'user', content };
  return { role: 'user', content: [{ type: 'tool_result', tool_use_id: message.callId, content }] };
}

/** The API refuses a text block that is blank, and a turn with no block. */
function blocksOf({ text, images = [] }: { text: string; images?: string[] }): JsonObject[] {
  const words = text.trim() ? text : images.length > 0 ? undefined : '(empty)';
  return [...(words ? [{ type: 'text', text: words }] : []), ...images.map(imageBlock)];
}

function imageBlock(dataUrl: string): JsonObject {
  const mediaType = dataUrl.slice('data:'.length, dataUrl.indexOf(';'));
  const data = dataUrl.slice(dataUrl.indexOf(',') + 1);
  return { type: 'image', source: { type: 'base64', media_type: mediaType, data } };
}

function replyBlock(part: ReplyPart): JsonObject {
  switch (part.kind) {
    case 'reasoning':
      return part.block;
    case 'text':
      return { type: 'text', text: part.text };
    case 'call': {
      const { id, name, arguments: args } = part.call;
      return { type: 'tool_use', id, name, input: asObject(parseJson(args)) };
    }
  }
}

/** The same two turns always give the same object, so the request's prefix stays as it was. */
const joined = memoize((first: JsonObject) =>
  memoize((second: JsonObject): JsonObject => ({
    ...first,
    content: [...asObjects(first.content), ...asObjects(second.content)],
  })),
);

/** All the results of a reply must be in the one turn that follows it. */
function alternating(turns: JsonObject[]): JsonObject[] {
  const merged: JsonObject[] = [];
  for (const turn of turns) {
    const previous = merged.at(-1);
    if (previous && previous.role === turn.role) merged[merged.length - 1] = joined(previous)(turn);
    else merged.push(turn);
  }
  return merged;
}
