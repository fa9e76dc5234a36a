import { ServerFailure } from '../failure';
import { asObject, asObjects, asText, isObject } from '../json';
import { endOfJson } from './loose-json';
import type { Json, JsonObject, Reply, StreamEvent, ToolCall, Usage } from '../model';
import { CallPieces, MAX_EQUAL_CALLS, MAX_CALLS } from './call-pieces';
import { LoopingText, PROSE } from './repetition';
import { recoverCalls } from './text-calls';
import { splitUnopened, ThinkTags, type Channel } from './think-tags';
import { usageOf } from './usage';

export interface AssemblerOptions {
  /** The names of the tools on offer. */
  tools(): string[];
  /** The model was asked to write its calls as text. */
  textProtocol: boolean;
  /** In characters. */
  reasoningLimit: number;
  onEvent?(event: StreamEvent): void;
}

/** In characters, far above any model's output limit. Past it, a reply counts as a runaway. */
const MAX_REPLY = 2_000_000;

const REASONING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_text'];
const OUT_OF_TOKENS = /length|max_tokens/i;
const FAILED = /error|abort|content_filter|insufficient_system_resource|malformed/i;

/** Builds a reply from the chunks of a stream. A plain JSON reply is a stream of one chunk. */
export class Assembler {
  /** The server's `finish_reason`, once it has given one. */
  finishReason = '';
  isEmpty = true;
  private readonly said = { text: new LoopingText(PROSE), reasoning: new LoopingText(PROSE) };
  private readonly tags = new ThinkTags((channel, text) => this.say(channel, text));
  private readonly pieces: CallPieces;
  private readonly details: JsonObject[] = [];
  private reasoningField = '';
  private callIsLooping = false;
  private usage: Usage | undefined;

  constructor(private readonly options: AssemblerOptions) {
    this.pieces = new CallPieces(options.tools);
  }

  get isRunaway(): boolean {
    const { text, reasoning } = this.said;
    const reasonsOn =
      !text.text && this.pieces.calls.length === 0 && reasoning.text.length > this.options.reasoningLimit;
    return Boolean(text.period || reasoning.period) || reasonsOn || this.callIsLooping || this.isTooLarge;
  }

  private get isTooLarge(): boolean {
    const { calls } = this.pieces;
    const said = this.said.text.text.length + this.said.reasoning.text.length;
    const length = calls.reduce((sum, call) => sum + call.arguments.text.length, said);
    return length > MAX_REPLY || calls.length > MAX_CALLS;
  }

  add(chunk: JsonObject): void {
    const [choice] = asObjects(chunk.choices);
    if (chunk.error || choice?.error || chunk.object === 'error') {
      throw new ServerFailure({ body: JSON.stringify(choice?.error ? choice : chunk) });
    }
    this.usage = usageOf(chunk) ?? this.usage;
    if (!choice) return;
    this.isEmpty = false;
    const delta = asObject(choice.delta ?? choice.message);
    this.addReasoning(delta);
    this.addContent(delta.content);
    this.say('text', asText(delta.refusal));
    const legacy = isObject(delta.function_call) ? [{ function: delta.function_call }] : [];
    for (const [position, piece] of [...asObjects(delta.tool_calls), ...legacy].entries()) {
      // In a plain reply every entry is a whole call.
      this.addCall(choice.delta ? piece : { ...piece, index: position });
    }
    this.finishReason = asText(choice.finish_reason) || this.finishReason;
    if (FAILED.test(this.finishReason)) {
      throw new ServerFailure({ body: `The reply ended with the reason "${this.finishReason}".` });
    }
  }

  /** Calls carry the server's ids, which may be empty or repeated. */
  reply(): Reply {
    this.tags.end();
    const finish = this.isRunaway ? 'runaway' : OUT_OF_TOKENS.test(this.finishReason) ? 'length' : 'stop';
    let text = this.said.text.withoutLoop();
    let reasoning = this.said.reasoning.withoutLoop();
    if (!reasoning) ({ reasoning, text } = splitUnopened(text));
    let calls = this.streamedCalls(finish);
    if (calls.length === 0) ({ text, calls } = this.writtenCalls(text, finish));
    const extras = this.extras();
    return {
      text,
      ...(reasoning.trim() && { reasoning }),
      calls,
      ...(extras && { extras }),
      finish,
      ...(this.usage && { usage: this.usage }),
    };
  }

  private say(channel: Channel, text: string): void {
    if (!text) return;
    this.said[channel].add(text);
    this.options.onEvent?.({ type: channel, text });
  }

  private addReasoning(delta: JsonObject): void {
    const field = REASONING_FIELDS.find((name) => asText(delta[name]));
    if (field) {
      this.reasoningField = field;
      this.say('reasoning', asText(delta[field]));
    }
    for (const detail of asObjects(delta.reasoning_details)) {
      // OpenRouter sends the same words in both places.
      if (!field) this.say('reasoning', asText(detail.text ?? detail.summary));
      joinDetail(this.details, detail);
    }
  }

  private addContent(content: Json | undefined): void {
    if (typeof content === 'string') return this.tags.add(content);
    for (const part of asObjects(content)) {
      this.tags.add(asText(part.text));
      this.say('reasoning', asText(part.thinking));
      for (const thought of asObjects(part.thinking)) this.say('reasoning', asText(thought.text));
    }
  }

  private addCall(piece: JsonObject): void {
    if (this.pieces.calls.length > MAX_CALLS) return;
    const call = this.pieces.add(piece);
    this.callIsLooping ||= Boolean(call.arguments.period) || this.pieces.areLooping;
    this.options.onEvent?.({ type: 'call', name: call.name, size: call.arguments.text.length });
  }

  private streamedCalls(finish: Reply['finish']): ToolCall[] {
    const named = this.pieces.calls.filter((call) => call.name || call.arguments.text);
    const calls = named.map(({ id, name, arguments: args }): ToolCall => ({
      id,
      name,
      arguments: args.withoutLoop(),
    }));
    const last = calls.at(-1);
    if (!last) return calls;
    // Some servers close cut-off JSON for the model, so at the token limit even whole arguments prove nothing.
    const isOpen = last.arguments.startsWith('{') && endOfJson(last.arguments, 0) < 0;
    if (finish !== 'stop' || (isOpen && !this.finishReason)) last.cut = true;
    return this.pieces.areLooping ? calls.slice(0, -MAX_EQUAL_CALLS) : calls;
  }

  private writtenCalls(text: string, finish: Reply['finish']): { text: string; calls: ToolCall[] } {
    const tools = /[<{[]/.test(text) ? this.options.tools() : [];
    if (tools.length === 0 || finish === 'runaway') return { text, calls: [] };
    const { textProtocol } = this.options;
    const found = recoverCalls(text, tools, textProtocol);
    const calls = found.calls.map((call) => ({ id: '', ...call, ...(!textProtocol && { recovered: true }) }));
    return { text: found.text, calls };
  }

  private extras(): JsonObject | undefined {
    const signatures = this.pieces.calls.map((call) => call.extra ?? null);
    const extras = {
      ...(this.reasoningField && { reasoningField: this.reasoningField }),
      ...(this.details.length > 0 && { reasoningDetails: this.details }),
      ...(signatures.some(Boolean) && { signatures }),
    };
    return Object.keys(extras).length > 0 ? extras : undefined;
  }
}

/** A signature covers the whole text of its block, so the block's pieces must go back as one. */
function joinDetail(details: JsonObject[], detail: JsonObject): void {
  const last = details.at(-1);
  const words = detail.type === 'reasoning.summary' ? 'summary' : 'text';
  if (!last || last.type !== detail.type || last.index !== detail.index || 'data' in detail) {
    details.push({ ...detail });
    return;
  }
  last[words] = asText(last[words]) + asText(detail[words]);
  if (detail.signature) last.signature = detail.signature;
}
