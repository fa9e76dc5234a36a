import { estimateTokens } from '../../common/tokens';
import { readConversation, type Conversation } from './conversation';
import { randomCallId } from './call-ids';
import { ModelError, type Model, type Reply, type SendOptions, type ToolCall } from './model';
import { STANDARD } from './request/quirks';
import { sleep, untilAborted } from './waiting';
import { estimateRequest } from './body-tokens';
import { createWriter } from './chat/request';
import { writerFor } from './request/writer';

export type { Conversation };

export interface ScriptedReply {
  text?: string;
  reasoning?: string;
  calls?: { name: string; arguments?: object | string; cut?: boolean }[];
  finish?: Reply['finish'];
}

/** May throw a `ModelError`, to play a failing server. */
export type Script = (conversation: Conversation) => ScriptedReply | Promise<ScriptedReply>;

export interface ScriptedOptions {
  name?: string;
  contextWindow?: number;
  /** How fast the reply streams. Without it, the reply comes at once. */
  charactersPerSecond?: number;
}

/** A model that follows a script. It sees the same request body as a real one, and its tools really run. */
export function scriptedModel(script: Script, options: ScriptedOptions = {}): Model {
  const { name = 'scripted', contextWindow = 32_768, charactersPerSecond } = options;
  return {
    info: { name, provider: 'scripted', local: true, contextWindow },
    prepare: writerFor({ createWriter }, { model: name }, STANDARD),
    async send(body, sending) {
      sending.signal.throwIfAborted();
      const input = estimateRequest(body);
      if (input > contextWindow) {
        throw new ModelError(
          'overflow',
          `The request has about ${input} tokens, and the scripted model's window holds ${contextWindow}.`,
          'Compact the conversation, or start a new session.',
        );
      }
      const scripted = await untilAborted(script(readConversation(body)), sending.signal);
      const { text = '', reasoning, finish = 'stop' } = scripted;
      const calls = (scripted.calls ?? []).map(toCall);
      await stream('reasoning', reasoning ?? '', charactersPerSecond, sending);
      await stream('text', text, charactersPerSecond, sending);
      for (const call of calls)
        sending.onEvent?.({ type: 'call', name: call.name, size: call.arguments.length });
      sending.signal.throwIfAborted();
      const written = [reasoning, text, ...calls.map((call) => call.name + call.arguments)].join('');
      const usage = { input, output: estimateTokens(written) };
      return { text, ...(reasoning && { reasoning }), calls, finish, usage };
    },
  };
}

function toCall({ name, arguments: args = {}, cut }: NonNullable<ScriptedReply['calls']>[number]): ToolCall {
  const text = typeof args === 'string' ? args : JSON.stringify(args);
  return { id: randomCallId(), name, arguments: text, ...(cut && { cut }) };
}

async function stream(
  type: 'text' | 'reasoning',
  text: string,
  charactersPerSecond: number | undefined,
  { signal, onEvent }: SendOptions,
): Promise<void> {
  const pieces = charactersPerSecond ? text.split(/(?<=\s)(?=\S)/) : [text];
  for (const piece of pieces.filter(Boolean)) {
    if (charactersPerSecond) await sleep((piece.length * 1000) / charactersPerSecond, signal);
    onEvent?.({ type, text: piece });
  }
}
