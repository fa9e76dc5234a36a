import { attempt } from './attempt';
import { protocolOf, type Endpoint } from '../endpoint';
import { explain, type Explanation } from './explain';
import { ServerFailure } from '../failure';
import { windowFix } from './fixes';
import { randomCallId } from '../call-ids';
import { asObjects } from '../json';
import {
  ModelError,
  type Model,
  type ModelInfo,
  type ModelRequest,
  type Reply,
  type SendOptions,
  type WireBody,
} from '../model';
import { Assembler } from '../reply/assembler';
import { learnFrom, quirksOf, type Quirks } from '../request/quirks';
import { offeredTools } from '../request/text-protocol';
import { createWriter } from '../request/writer';
import { PATIENCE, waitBeforeRetry, type Patience } from './retry';
import type { Transport } from '../transport';
import { nextPowerOfTwo, TruncationWatch } from './truncation';
import { sleep, untilAborted } from '../waiting';

export interface ChatModelParts {
  endpoint: Endpoint;
  info: ModelInfo;
  transport: Transport;
  secrets?: string[];
  patience?: Patience;
  /** The window as the server tells it now. Given for servers that load models on demand, and truncate silently. */
  readWindow?(): Promise<number | undefined>;
  /** Why a request got no answer at all. */
  diagnose?(): Promise<{ message: string; fix: string }>;
}

/** A model that speaks chat completions, over any transport. */
export class ChatModel implements Model {
  readonly info: ModelInfo;
  private quirks: Quirks;
  private write: Model['prepare'];
  private readonly requests = new WeakMap<WireBody, ModelRequest>();
  private readonly callIds = new Set<string>();
  private readonly tried = new Set<string>();
  private readonly truncation = new TruncationWatch();

  constructor(private readonly parts: ChatModelParts) {
    const { endpoint, info } = parts;
    const usual = quirksOf(endpoint.preset);
    this.info = info;
    this.quirks = { ...usual, tools: protocolOf(endpoint), images: usual.images && endpoint.images };
    this.write = createWriter(endpoint, this.quirks);
  }

  prepare(request: ModelRequest): WireBody {
    const body = this.write(request);
    this.requests.set(body, request);
    return body;
  }

  async send(body: WireBody, options: SendOptions): Promise<Reply> {
    const reply = await this.withRetries(body, options);
    await untilAborted(this.checkWindow(body, reply), options.signal);
    this.makeIdsUnique(body, reply);
    return reply.extras ? { ...reply, extras: { ...reply.extras, model: this.info.name } } : reply;
  }

  private async withRetries(body: WireBody, options: SendOptions): Promise<Reply> {
    const { endpoint, transport, secrets = [], patience = PATIENCE } = this.parts;
    const failures: Explanation['retry'][] = [];
    for (;;) {
      try {
        return await attempt(transport, body, this.assembler(body, options), options, patience);
      } catch (error) {
        if (!(error instanceof ServerFailure)) throw error;
        const why = explain(error, { endpoint, secrets, window: this.info.contextWindow });
        if (this.adapt(body, error, why)) throw new ModelError(why.kind, why.message, why.fix, true);
        failures.push(why.retry);
        const wait = waitBeforeRetry(why, failures.filter((retry) => retry === why.retry).length, patience);
        if (wait === undefined) throw await untilAborted(this.giveUp(why), options.signal);
        const at = Math.round(Date.now() + wait);
        options.onEvent?.({ type: 'retry', attempt: failures.length, at, reason: why.message });
        await sleep(wait, options.signal);
      }
    }
  }

  private assembler(body: WireBody, { onEvent }: SendOptions): Assembler {
    const allowance = this.parts.endpoint.reasoningEffort === 'high' ? 2 : 1;
    const reasoningTokens = Math.min(Math.max(this.info.contextWindow / 2, 2048), 32_768) * allowance;
    return new Assembler({
      tools: () => offeredTools(body),
      textProtocol: !body.tools,
      reasoningLimit: reasoningTokens * 4,
      onEvent,
    });
  }

  /** Takes up a quirk that a refusal reveals, provided that it changes the refused request. */
  private adapt(body: WireBody, { seen }: ServerFailure, { kind }: Explanation): boolean {
    const request = this.requests.get(body);
    if (!request || typeof seen === 'string' || !['bad-request', 'no-tools', 'server'].includes(kind))
      return false;
    const refused = JSON.stringify(body);
    // Another request, sent at the same time, has already taught it.
    if (JSON.stringify(this.write(request)) !== refused) return true;
    for (const quirks of learnFrom(seen.body.slice(0, 8000), this.quirks)) {
      const write = createWriter(this.parts.endpoint, quirks);
      const lesson = JSON.stringify(quirks);
      if (this.tried.has(lesson) || JSON.stringify(write(request)) === refused) continue;
      this.tried.add(lesson);
      [this.quirks, this.write] = [quirks, write];
      return true;
    }
    return false;
  }

  private async giveUp(why: Explanation): Promise<ModelError> {
    if (why.window) this.learnWindow(why.window);
    const { message, fix } = (why.kind === 'unreachable' && (await this.parts.diagnose?.())) || why;
    const wait = why.retryAfter ? ` It asks for a wait of ${Math.ceil(why.retryAfter / 1000)} s.` : '';
    return new ModelError(why.kind, message + wait, fix);
  }

  /** A reply to half a request is not an answer: the half that was dropped may have been the task. */
  private async checkWindow(body: WireBody, { usage }: Reply): Promise<void> {
    const { endpoint, readWindow } = this.parts;
    // The model is loaded now, perhaps anew and with another window.
    const told = await readWindow?.();
    if (told) this.learnWindow(told);
    if (!usage || !this.truncation.wasTruncated(body, usage.input, told)) return;
    if (!told) this.learnWindow(Math.max(nextPowerOfTwo(usage.input), 2048));
    throw new ModelError(
      'overflow',
      `The request filled the context window, and this server silently drops what does not fit. The model read ${usage.input} tokens.`,
      `Compact the conversation, or start a new session. ${windowFix(endpoint, this.info.contextWindow)}`,
    );
  }

  /** The user may ask for less than the server has, but not for more. */
  private learnWindow(window: number): void {
    this.info.contextWindow = Math.min(window, this.parts.endpoint.contextWindow ?? Infinity);
  }

  private makeIdsUnique(body: WireBody, { calls }: Reply): void {
    const isPast = (id: string): boolean =>
      body.messages.some((message) => asObjects(message.tool_calls).some((call) => call.id === id));
    for (const call of calls) {
      if (!call.id || this.callIds.has(call.id) || isPast(call.id)) call.id = randomCallId();
      this.callIds.add(call.id);
    }
  }
}
