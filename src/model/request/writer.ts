import { wellFormed } from '../../../common/encodings';
import type { Endpoint } from '../endpoint';
import { hashedCallId } from '../call-ids';
import { asObject, asText, isObject, parseJson } from '../json';
import type {
  AssistantMessage,
  JsonObject,
  Message,
  ModelRequest,
  ToolCall,
  ToolSchema,
  WireBody,
} from '../model';
import { tidyJson } from '../reply/loose-json';
import { memoize } from '../memoize';
import type { Quirks } from './quirks';
import { describeTools, RESULT_TAG, writeCall, writeResult } from './text-protocol';
import { arrangeTurns } from './turns';

export type WireSettings = Pick<Endpoint, 'model' | 'maxOutputTokens' | 'temperature' | 'reasoningEffort'> &
  Partial<Pick<Endpoint, 'extraBody'>>;

/** Makes the function that writes request bodies. Each message is converted once, and then looked up. */
export function createWriter(settings: WireSettings, quirks: Quirks): (request: ModelRequest) => WireBody {
  const convert = quirks.tools === 'text' ? plainMessage : wireMessage;
  const toWire = memoize((message: Message) => convert(message, settings.model, quirks));
  const toTool = memoize(({ name, description, parameters }: ToolSchema): JsonObject => ({
    type: 'function',
    function: { name, description, parameters },
  }));
  let toolPrompt = { role: 'system', content: '' };

  return (request) => {
    const messages = request.messages.map(toWire);
    const hasTools = request.tools.length > 0;
    if (hasTools && quirks.tools === 'text') {
      const content = describeTools(request.tools);
      if (content !== toolPrompt.content) toolPrompt = { role: 'system', content };
      messages.splice(messages[0]?.role === 'system' ? 1 : 0, 0, toolPrompt);
    }
    return {
      model: settings.model,
      messages: arrangeTurns(messages, quirks),
      ...(hasTools && quirks.tools === 'native' && { tools: request.tools.map(toTool) }),
      ...options(request, settings, quirks),
    };
  };
}

function options(request: ModelRequest, settings: WireSettings, quirks: Quirks): JsonObject {
  const limit = Math.min(request.maxOutputTokens ?? Infinity, settings.maxOutputTokens ?? Infinity);
  const { messages, tools, model, ...extra } = settings.extraBody ?? {};
  const fields = {
    stream: true,
    stream_options: extra.stream === false ? undefined : { include_usage: true },
    [quirks.outputLimit]: limit === Infinity ? undefined : limit,
    temperature: settings.temperature,
    reasoning_effort: (request.tools.length > 0 && quirks.effortWithTools) || settings.reasoningEffort,
    // Otherwise a model goes on to make up the result of its own call.
    stop: request.tools.length > 0 && quirks.tools === 'text' ? [RESULT_TAG] : undefined,
    response_format: request.replySchema && {
      type: 'json_schema',
      json_schema: { name: 'reply', schema: request.replySchema },
    },
    ...extra,
  };
  const kept = Object.entries(fields).filter(([name, value]) => value != null && !quirks.omit.includes(name));
  return Object.fromEntries(kept) as JsonObject;
}

const callId = (id: string, quirks: Quirks): string => (quirks.callId.test(id) ? id : hashedCallId(id));

function wireMessage(message: Message, model: string, quirks: Quirks): JsonObject {
  const text = wellFormed(message.text);
  switch (message.role) {
    case 'system':
      return { role: 'system', content: text };
    case 'user':
      return { role: 'user', content: userContent(text, message.images ?? [], quirks) };
    case 'tool':
      return { role: 'tool', tool_call_id: callId(message.callId, quirks), content: text || '(no output)' };
    case 'assistant': {
      // Signatures hold only for the model that made them.
      const extras = message.extras?.model === model ? message.extras : {};
      const calls = message.calls.map((call, index) => wireCall(call, index, extras, quirks));
      return {
        role: 'assistant',
        // Several providers refuse a message that is empty.
        content: text.trim() ? text : calls.length > 0 ? null : '(no reply)',
        ...reasoningFields(message, extras, quirks),
        ...(calls.length > 0 && { tool_calls: calls }),
      };
    }
  }
}

function userContent(text: string, images: string[], quirks: Quirks): string | JsonObject[] {
  if (images.length === 0) return text;
  if (!quirks.images)
    return `${text}\n\n[${images.length} attached image(s) left out: you cannot see images.]`;
  const parts: JsonObject[] = images.map((url) => ({ type: 'image_url', image_url: { url } }));
  return text ? [{ type: 'text', text }, ...parts] : parts;
}

function reasoningFields(message: AssistantMessage, extras: JsonObject, quirks: Quirks): JsonObject {
  if (quirks.reasoning === 'none') return {};
  const reasoning = wellFormed(message.reasoning ?? '');
  if (quirks.reasoning !== 'as-received') {
    // DeepSeek wants the field on every message with calls, even one that another model wrote.
    return reasoning || message.calls.length > 0 ? { [quirks.reasoning]: reasoning } : {};
  }
  if (extras.reasoningDetails) return { reasoning_details: extras.reasoningDetails };
  const field = asText(extras.reasoningField);
  return field && reasoning ? { [field]: reasoning } : {};
}

const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

function wireCall(call: ToolCall, index: number, extras: JsonObject, quirks: Quirks): JsonObject {
  const signature =
    (Array.isArray(extras.signatures) && extras.signatures[index]) ||
    (quirks.signatures && index === 0 && UNSIGNED);
  return {
    id: callId(call.id, quirks),
    type: 'function',
    function: {
      name: call.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
      arguments: argumentsOf(call),
    },
    ...(signature && { extra_content: signature }),
  };
}

/** Servers parse past arguments to fill their chat template, and fail on any that are not an object. */
function argumentsOf(call: ToolCall): string {
  const text = wellFormed(call.arguments);
  if (isObject(parseJson(text))) return text;
  return JSON.stringify(asObject(parseJson(tidyJson(text))));
}

/** For the text protocol, which has no tool role and no list of calls. */
function plainMessage(message: Message, model: string, quirks: Quirks): JsonObject {
  if (message.role === 'tool') return { role: 'user', content: writeResult(wellFormed(message.text)) };
  if (message.role !== 'assistant') return wireMessage(message, model, quirks);
  const calls = message.calls.map((call) => writeCall(call.name, argumentsOf(call)));
  const text = [message.text, ...calls].filter(Boolean).join('\n');
  return wireMessage({ ...message, text, calls: [] }, model, quirks);
}
