import { attempt } from './attempt';
import { itemsOf, toolNames } from '../body';
import type { Dialect } from './dialect';
import type { Endpoint } from '../endpoint';
import { explain, type Explanation } from './explain';
import { ServerFailure } from '../failure';
import { windowFix } from './fixes';
import { randomCallId } from '../call-ids';
import { asObjects } from '../json';
import { memoize } from '../memoize';
import {
  ModelError,
  type JsonObject,
  type Model,
  type ModelInfo,
  type ModelRequest,
  type Reply,
  type SendOptions,
  type WireBody,
} from '../model';
import { Assembler } from '../reply/assembler';
import { describedTools } from '../request/text-protocol';
import { PATIENCE, waitBeforeRetry, type Patience } from './retry';
import type { Transport } from '../transport';
import { nextPowerOfTwo, TruncationWatch } from './truncation';
import { sleep, untilAborted } from '../waiting';

export interface ClientOptions {
  endpoint: Endpoint;
  dialect: Dialect;
  info: ModelInfo;
  transport: Transport;
  secrets?: string[];
  hasKey?: boolean;
  patience?: Patience;
  /** The window as the server tells it now. Given for servers that load models on demand, and truncate silently. */
  readWindow?(): Promise<number | undefined>;
  /** Why a request got no answer at all. */
  diagnose?(): Promise<{ message: string; fix: string }>;
}

/** A model behind any protocol and any transport. */
export class ModelClient implements Model {
  readonly info: ModelInfo;
  private readonly callIds = new Set<unknown>();
  /** Each message is looked into once. */
  private readonly noteCallIds = memoize((item: JsonObject) => {
    for (const { id } of asObjects(item.tool_calls ?? item.content)) this.callIds.add(id);
    return this.callIds.add(item.call_id);
  });
  private readonly truncation = new TruncationWatch();

  constructor(private readonly options: ClientOptions) {
    this.info = { ...options.info };
    this.describeDialect();
  }

  prepare(request: ModelRequest): WireBody {
    return this.options.dialect.write(request);
  }

  async send(body: WireBody, options: SendOptions): Promise<Reply> {
    const reply = await this.withRetries(body, options);
    await untilAborted(this.checkWindow(body, reply), options.signal);
    this.makeIdsUnique(body, reply);
    return reply.extras ? { ...reply, extras: { ...reply.extras, model: this.info.name } } : reply;
  }

  private async withRetries(body: WireBody, options: SendOptions): Promise<Reply> {
    const { endpoint, dialect, transport, secrets = [], hasKey = false, patience = PATIENCE } = this.options;
    const writing = dialect.writingOf(body);
    const failures: Explanation['retry'][] = [];
    for (;;) {
      try {
        return await attempt(transport, body, writing, this.assembler(body, options), options, patience);
      } catch (error) {
        if (!(error instanceof ServerFailure)) throw error;
        const { api } = writing.quirks;
        const why = explain(error, {
          endpoint: { ...endpoint, api },
          secrets,
          hasKey,
          window: this.info.contextWindow,
        });
        await this.throwIfAdapted(body, error, why);
        failures.push(why.retry);
        const wait = waitBeforeRetry(why, failures.filter((retry) => retry === why.retry).length, patience);
        // The model may do better once it knows, so this becomes a reply that the harness answers.
        if (wait === undefined && why.kind === 'bad-call' && body.tools) {
          return { text: '', calls: [], finish: 'malformed', problem: why.words };
        }
        if (wait === undefined) throw await untilAborted(this.giveUp(why), options.signal);
        const at = Math.round(Date.now() + wait);
        options.onEvent?.({ type: 'retry', attempt: failures.length, at, reason: why.message });
        await sleep(wait, options.signal);
      }
    }
  }

  private assembler(body: WireBody, { onEvent }: SendOptions): Assembler {
    const { endpoint, dialect } = this.options;
    const allowance = ['high', 'xhigh', 'max'].includes(endpoint.reasoningEffort ?? '') ? 2 : 1;
    const reasoningTokens = Math.min(Math.max(this.info.contextWindow / 2, 2048), 32_768) * allowance;
    const prompt = (): string => dialect.writingOf(body).protocol.readBody(body)[0]?.text ?? '';
    return new Assembler({
      tools: () => (body.tools ? toolNames(body) : describedTools(prompt())),
      textProtocol: !body.tools,
      reasoningLimit: reasoningTokens * 4,
      onEvent,
    });
  }

  private async throwIfAdapted(body: WireBody, { seen }: ServerFailure, why: Explanation): Promise<void> {
    if (typeof seen === 'string') return;
    const { dialect } = this.options;
    const lesson = await dialect.learn(body, {
      kind: why.kind,
      status: seen.status,
      body: seen.body.slice(0, 8000),
    });
    if (!lesson) return;
    this.describeDialect();
    throw new ModelError(why.kind, why.message, why.fix, true, lesson);
  }

  private describeDialect(): void {
    const { api, images } = this.options.dialect.current.quirks;
    Object.assign(this.info, { api, images });
  }

  private async giveUp(why: Explanation): Promise<ModelError> {
    if (why.window) this.learnWindow(why.window);
    const { message, fix } = (why.kind === 'unreachable' && (await this.options.diagnose?.())) || why;
    const wait = why.retryAfter ? ` It asks for a wait of ${Math.ceil(why.retryAfter / 1000)} s.` : '';
    return new ModelError(why.kind, message + wait, fix, false, { isUnexplained: why.isUnexplained });
  }

  /** A reply to half a request is not an answer: the half that was dropped may have been the task. */
  private async checkWindow(body: WireBody, { usage }: Reply): Promise<void> {
    const { endpoint, readWindow } = this.options;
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
    this.info.contextWindow = Math.min(window, this.options.endpoint.contextWindow ?? Infinity);
  }

  private makeIdsUnique(body: WireBody, { calls }: Reply): void {
    itemsOf(body).forEach(this.noteCallIds);
    for (const call of calls) {
      if (!call.id || this.callIds.has(call.id)) call.id = randomCallId();
      this.callIds.add(call.id);
    }
  }
}
