import type { Api } from '../../../common/model-apis';
import type { Endpoint } from '../endpoint';
import type { PresetId } from '../presets';

/** The ways in which servers differ in what they accept. */
export interface Quirks {
  api: Api;
  /** Call ids of another shape are replaced. */
  callId: RegExp;
  /** Body fields that the server refuses. */
  omit: string[];
  /** Tools whose schema the server refuses. */
  refusedTools: string[];
  tools: 'native' | 'text';
  images: boolean;
  /** How to ask for prompt caching: Claude's mark on the request or on its blocks, or OpenAI's key. */
  cache: 'none' | 'automatic' | 'blocks' | 'keyed';

  // Chat Completions
  /** The field in which past reasoning goes back. 'as-received' uses the one it came in. */
  reasoning: 'none' | 'as-received' | 'reasoning' | 'reasoning_content';
  /** Every past call needs a thought signature. */
  signatures: boolean;
  /** A user message may follow neither a tool result nor another user message. */
  alternate: boolean;
  /** False for chat templates that have no system role. */
  systemRole: boolean;
  outputLimit: 'max_tokens' | 'max_completion_tokens';
  /** What `reasoning_effort` must be when there are tools. */
  effortWithTools?: 'none';

  // Messages
  /** 'enabled' is the older kind, which takes a budget. */
  thinking: 'adaptive' | 'enabled';
  canDisableThinking: boolean;
  /** What `max_tokens` is when nobody has set it, and the most that the model takes. */
  defaultOutputTokens: number;
  maxOutputTokens: number;
}

export const STANDARD: Quirks = {
  api: 'chat',
  callId: /./,
  omit: [],
  refusedTools: [],
  tools: 'native',
  images: true,
  cache: 'none',
  reasoning: 'as-received',
  signatures: false,
  alternate: false,
  systemRole: true,
  outputLimit: 'max_tokens',
  thinking: 'enabled',
  canDisableThinking: true,
  defaultOutputTokens: 32_000,
  maxOutputTokens: Infinity,
};

export const NINE_CHARACTERS = /^[a-zA-Z\d]{9}$/;
const PLAIN_ID = /^[\w-]{1,64}$/;

const BY_PRESET: Partial<Record<PresetId, Partial<Quirks>>> = {
  ollama: { reasoning: 'reasoning' },
  llamacpp: { reasoning: 'reasoning_content' },
  openai: {
    reasoning: 'none',
    callId: /^[\w-]{1,40}$/,
    outputLimit: 'max_completion_tokens',
    cache: 'keyed',
  },
  // Its current version of the API has no temperature.
  anthropic: { reasoning: 'none', callId: PLAIN_ID, omit: ['temperature', 'response_format'] },
  gemini: { reasoning: 'none', signatures: true },
  groq: { reasoning: 'none' },
  deepseek: { reasoning: 'reasoning_content', images: false },
  mistral: { reasoning: 'none', callId: NINE_CHARACTERS, alternate: true, omit: ['stream_options'] },
};

/** Claude 4.5 and earlier. */
const BUDGETED_CLAUDE = /claude-(3|\w+-4([-.][015])?([-@:](\d{8}|latest).*)?$)/;

/** What is assumed until the server says otherwise. */
export function quirksOf({ preset, model }: Pick<Endpoint, 'preset' | 'model'>, api: Api = 'chat'): Quirks {
  const isClaude = /claude/i.test(model);
  // OpenRouter's names, which a room that relays to it has too.
  const isRoutedClaude = /^~?anthropic\//.test(model) || (preset === 'openrouter' && isClaude);
  const isAdaptive = (isClaude || preset === 'anthropic') && !BUDGETED_CLAUDE.test(model);
  return {
    ...STANDARD,
    api,
    ...(api !== 'chat' && { callId: PLAIN_ID }),
    ...BY_PRESET[preset],
    ...((api === 'messages' || isRoutedClaude) && { cache: 'automatic' }),
    ...(isAdaptive && { thinking: 'adaptive' }),
  };
}
