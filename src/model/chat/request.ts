import { asText } from '../json';
import { memoize } from '../memoize';
import type { AssistantMessage, JsonObject, Message, ToolCall, ToolSchema, WireBody } from '../model';
import { cacheControl, optionalFields } from '../request/fields';
import type { Quirks } from '../request/quirks';
import type { WireRequest, WireSettings } from '../protocol';
import { arrangeTurns } from './turns';

export function createWriter(settings: WireSettings, quirks: Quirks): (request: WireRequest) => WireBody {
  const toWire = memoize((message: Message) => wireMessage(message, quirks));
  const toPictures = memoize(picturesOf);
  const toTool = memoize(({ name, description, parameters }: ToolSchema): JsonObject => ({
    type: 'function',
    function: { name, description, parameters },
  }));

  /** A tool message cannot hold a picture, so pictures follow the last result of their step. */
  function wireMessages(messages: Message[]): JsonObject[] {
    const wire: JsonObject[] = [];
    const pictures: JsonObject[] = [];
    for (const message of messages) {
      if (message.role !== 'tool') wire.push(...pictures.splice(0));
      else if (message.images?.length) pictures.push(toPictures(message));
      wire.push(toWire(message));
    }
    return [...wire, ...pictures];
  }

  return (request) => ({
    model: settings.model,
    messages: arrangeTurns(wireMessages(request.messages), quirks),
    ...(request.tools.length > 0 && { tools: request.tools.map(toTool) }),
    ...optionalFields(
      {
        stream: true,
        stream_options: settings.extraBody?.stream === false ? undefined : { include_usage: true },
        [quirks.outputLimit]: request.maxOutputTokens,
        temperature: settings.temperature,
        reasoning_effort: (request.tools.length > 0 && quirks.effortWithTools) || settings.reasoningEffort,
        stop: request.stop,
        response_format: request.replySchema && {
          type: 'json_schema',
          json_schema: { name: 'reply', schema: request.replySchema },
        },
        cache_control: cacheControl(request, quirks),
      },
      settings,
      quirks,
    ),
  });
}

function wireMessage(message: Message, quirks: Quirks): JsonObject {
  switch (message.role) {
    case 'system':
      return { role: 'system', content: message.text };
    case 'user':
      return userMessage(message.text, message.images);
    case 'tool':
      return { role: 'tool', tool_call_id: message.callId, content: message.text };
    case 'assistant': {
      const calls = message.calls.map((call, index) => wireCall(call, index, message.extras, quirks));
      return {
        role: 'assistant',
        content: message.text || null,
        ...reasoningFields(message, quirks),
        ...(calls.length > 0 && { tool_calls: calls }),
      };
    }
  }
}

function picturesOf({ name, images }: Extract<Message, { role: 'tool' }>): JsonObject {
  return userMessage(`[Harness] The picture in the result of ${name}:`, images);
}

function userMessage(text: string, images: string[] = []): JsonObject {
  if (images.length === 0) return { role: 'user', content: text };
  const parts: JsonObject[] = images.map((url) => ({ type: 'image_url', image_url: { url } }));
  return { role: 'user', content: text ? [{ type: 'text', text }, ...parts] : parts };
}

function reasoningFields({ reasoning = '', calls, extras }: AssistantMessage, quirks: Quirks): JsonObject {
  if (quirks.reasoning === 'none') return {};
  if (quirks.reasoning !== 'as-received') {
    // DeepSeek wants the field on every message with calls, even one that another model wrote.
    return reasoning || calls.length > 0 ? { [quirks.reasoning]: reasoning } : {};
  }
  if (extras?.reasoningDetails) return { reasoning_details: extras.reasoningDetails };
  const field = asText(extras?.reasoningField);
  return field && reasoning ? { [field]: reasoning } : {};
}

const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

function wireCall(call: ToolCall, index: number, extras: JsonObject | undefined, quirks: Quirks): JsonObject {
  const signature =
    (Array.isArray(extras?.signatures) && extras.signatures[index]) ||
    (quirks.signatures && index === 0 && UNSIGNED);
  return {
    id: call.id,
    type: 'function',
    function: { name: call.name, arguments: call.arguments },
    ...(signature && { extra_content: signature }),
  };
}
