import { ServerFailure } from '../failure';
import { endOfJson } from './loose-json';
import type { Reply, StreamEvent, ToolCall, Usage } from '../model';
import { CallPieces, MAX_EQUAL_CALLS, MAX_CALLS, type CallPiece, type StreamedCall } from './call-pieces';
import { readChannels } from './channels';
import { LoopingText, PROSE } from './repetition';
import { hasUnreadCall, recoverCalls } from './text-calls';
import { splitUnopened, ThinkTags, type Channel } from './think-tags';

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

/** Blocks of text, reasoning and calls together. */
const MAX_PARTS = 3 * MAX_CALLS;

const OUT_OF_TOKENS = /length|max_(output_)?tokens|context_window|^incomplete$|pause_turn/i;
const FAILED = /error|fail|abort|cancel|content_filter|refusal|insufficient_system_resource|malformed/i;

/** Builds a reply from what a protocol's reader finds in the stream, and notices when it runs away. */
export class Assembler {
  /** The server's reason for ending, once it has given one. */
  finishReason = '';
  /** Nothing of the reply itself has come yet. */
  isEmpty = true;
  usage: Usage | undefined;
  private readonly said = { text: new LoopingText(PROSE), reasoning: new LoopingText(PROSE) };
  private readonly tags = new ThinkTags((channel, text) => this.say(channel, text));
  private readonly pieces: CallPieces;
  private parts = 0;
  private callIsLooping = false;

  constructor(private readonly options: AssemblerOptions) {
    this.pieces = new CallPieces(options.tools);
  }

  get calls(): readonly StreamedCall[] {
    return this.pieces.calls;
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
    return length > MAX_REPLY || calls.length > MAX_CALLS || this.parts > MAX_PARTS;
  }

  /** A block or an item has opened. */
  countPart(): void {
    this.isEmpty = false;
    this.parts++;
  }

  addText(text: string): void {
    if (text) this.tags.add(text);
  }

  addReasoning(text: string): void {
    this.say('reasoning', text);
  }

  addCall(piece: CallPiece): void {
    if (this.pieces.calls.length > MAX_CALLS) return;
    const call = this.pieces.add(piece);
    this.callIsLooping ||= Boolean(call.arguments.period) || this.pieces.areLooping;
    this.options.onEvent?.({ type: 'call', name: call.name, size: call.arguments.text.length });
  }

  /** Throws a `ServerFailure` for a reason that voids the reply. An empty reason says nothing. */
  end(reason: string, explanation = ''): void {
    this.finishReason = reason || this.finishReason;
    if (FAILED.test(reason)) {
      throw new ServerFailure({ body: `The reply ended with the reason "${reason}". ${explanation}` });
    }
  }

  /** Calls carry the server's ids, which may be empty or repeated. */
  reply(): Reply {
    this.tags.end();
    const finish = this.isRunaway ? 'runaway' : OUT_OF_TOKENS.test(this.finishReason) ? 'length' : 'stop';
    let text = this.said.text.withoutLoop();
    let reasoning = this.said.reasoning.withoutLoop();
    if (!reasoning) ({ reasoning, text } = splitUnopened(text));
    ({ reasoning, text } = readChannels(text, reasoning));
    const streamed: Reply = { text, reasoning, calls: this.streamedCalls(finish), finish };
    const { reasoning: thought, ...reply } =
      streamed.calls.length > 0 || finish === 'runaway' ? streamed : this.withWrittenCalls(streamed);
    return {
      ...reply,
      ...(thought?.trim() && { reasoning: thought }),
      ...(this.usage && { usage: this.usage }),
    };
  }

  private say(channel: Channel, text: string): void {
    if (!text) return;
    this.said[channel].add(text);
    this.options.onEvent?.({ type: channel, text });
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

  private withWrittenCalls(reply: Reply): Reply {
    // A model that forgets to close its reasoning writes its call in there. One that was cut off only mused.
    const channel = reply.text.trim() || reply.finish !== 'stop' ? 'text' : 'reasoning';
    const written = reply[channel] ?? '';
    const tools = /[<{[]/.test(written) ? this.options.tools() : [];
    if (tools.length === 0) return reply;
    const { textProtocol } = this.options;
    const found = recoverCalls(written, tools, textProtocol);
    if (found.calls.length === 0) {
      return reply.finish === 'stop' && hasUnreadCall(written, tools)
        ? { ...reply, finish: 'malformed' }
        : reply;
    }
    const calls = found.calls.map((call) => ({ id: '', ...call, ...(!textProtocol && { recovered: true }) }));
    return { ...reply, [channel]: found.text, calls };
  }
}
