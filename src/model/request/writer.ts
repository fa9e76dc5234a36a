import { wellFormed } from '../../../common/encodings';
import { hashedCallId } from '../call-ids';
import { asObject, isObject, parseJson } from '../json';
import { memoize } from '../memoize';
import type { Message, ModelRequest, ToolCall, WireBody } from '../model';
import type { Protocol, WireSettings } from '../protocol';
import { tidyJson } from '../reply/loose-json';
import type { Quirks } from './quirks';
import { textProtocol } from './text-protocol';

/** Makes the function that writes request bodies. Each message is converted once, and then looked up. */
export function writerFor(
  protocol: Pick<Protocol, 'createWriter'>,
  settings: WireSettings,
  quirks: Quirks,
): (request: ModelRequest) => WireBody {
  const write = protocol.createWriter(settings, quirks);
  const clean = memoize((message: Message) => cleanMessage(message, settings.model, quirks));
  const asText = quirks.tools === 'text' ? textProtocol() : undefined;

  return (given) => {
    const limit = Math.min(given.maxOutputTokens ?? Infinity, settings.maxOutputTokens ?? Infinity);
    const request = {
      ...given,
      messages: given.messages.map(clean),
      tools: given.tools.filter(({ name }) => !quirks.refusedTools.includes(name)),
      maxOutputTokens: limit === Infinity ? undefined : limit,
    };
    return write(asText?.(request) ?? request);
  };
}

function cleanMessage(message: Message, model: string, quirks: Quirks): Message {
  const text = wellFormed(message.text);
  const callId = (id: string): string => (quirks.callId.test(id) ? id : hashedCallId(id));
  switch (message.role) {
    case 'system':
      return { ...message, text };
    case 'user':
      return withImages({ ...message, text }, quirks);
    case 'tool':
      return withImages({ ...message, callId: callId(message.callId), text: text || '(no output)' }, quirks);
    case 'assistant':
      return {
        role: 'assistant',
        // Several providers refuse a message that is empty.
        text: text.trim() ? text : message.calls.length > 0 ? '' : '(no reply)',
        reasoning: wellFormed(message.reasoning ?? ''),
        calls: message.calls.map((call) => ({
          id: callId(call.id),
          name: call.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed',
          arguments: argumentsOf(call),
        })),
        // Signatures hold only for the model that made them.
        extras: message.extras?.model === model ? message.extras : undefined,
      };
  }
}

function withImages(message: Extract<Message, { role: 'user' | 'tool' }>, quirks: Quirks): Message {
  const count = message.images?.length ?? 0;
  if (count === 0 || quirks.images) return message;
  const text = `${message.text}\n\n[${count} attached image(s) left out: you cannot see images.]`;
  return { ...message, text, images: [] };
}

/** Servers parse past arguments to fill their chat template, and fail on any that are not an object. */
function argumentsOf(call: ToolCall): string {
  const text = wellFormed(call.arguments);
  if (isObject(parseJson(text))) return text;
  return JSON.stringify(asObject(parseJson(tidyJson(text))));
}
