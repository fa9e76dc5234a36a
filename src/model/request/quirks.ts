import type { PresetId } from '../presets';

/** The ways in which "OpenAI-compatible" servers differ in what they accept. */
export interface Quirks {
  /** The field in which past reasoning goes back. 'as-received' uses the one it came in. */
  reasoning: 'none' | 'as-received' | 'reasoning' | 'reasoning_content';
  /** Every past call needs a thought signature. */
  signatures: boolean;
  /** Call ids of another shape are replaced. */
  callId: RegExp;
  /** A user message may follow neither a tool result nor another user message. */
  alternate: boolean;
  /** False for chat templates that have no system role. */
  systemRole: boolean;
  outputLimit: 'max_tokens' | 'max_completion_tokens';
  /** Body fields that the server refuses. */
  omit: string[];
  /** What `reasoning_effort` must be when there are tools. */
  effortWithTools?: 'none';
  tools: 'native' | 'text';
  images: boolean;
}

export const STANDARD: Quirks = {
  reasoning: 'as-received',
  signatures: false,
  callId: /./,
  alternate: false,
  systemRole: true,
  outputLimit: 'max_tokens',
  omit: [],
  tools: 'native',
  images: true,
};

const NINE_CHARACTERS = /^[a-zA-Z\d]{9}$/;

const QUIRKS: Partial<Record<PresetId, Partial<Quirks>>> = {
  ollama: { reasoning: 'reasoning' },
  llamacpp: { reasoning: 'reasoning_content' },
  openai: { reasoning: 'none', callId: /^.{1,40}$/, outputLimit: 'max_completion_tokens' },
  anthropic: { reasoning: 'none', callId: /^[\w-]+$/ },
  gemini: { reasoning: 'none', signatures: true },
  groq: { reasoning: 'none' },
  deepseek: { reasoning: 'reasoning_content', images: false },
  mistral: { reasoning: 'none', callId: NINE_CHARACTERS, alternate: true, omit: ['stream_options'] },
};

export function quirksOf(preset: PresetId): Quirks {
  return { ...STANDARD, ...QUIRKS[preset] };
}

export const NO_TOOLS =
  /not support (tools|tool (use|call)|function call)|(tools?|tool use|(tool|function) calling)\W+(is |are )?(not supported|unsupported|not enabled)|enable-auto-tool-choice|requires --jinja|that support tool use/i;

/** What a server's refusal says about its quirks. This covers proxies and servers that have no preset. */
const LESSONS: [RegExp, Partial<Quirks>][] = [
  [/function tools with reasoning_effort are not supported/i, { effortWithTools: 'none' }],
  [NO_TOOLS, { tools: 'text' }],
  [/max_tokens.*max_completion_tokens/i, { outputLimit: 'max_completion_tokens' }],
  [
    /reasoning_content.*(must be passed back|is missing)|missing.*reasoning_content/i,
    { reasoning: 'reasoning_content' },
  ],
  [/reasoning(_content|_details)?\b.*(unsupported|not permitted)/i, { reasoning: 'none' }],
  [/thought_signature/i, { signatures: true }],
  [/tool call id.*(length of 9|length 9)/i, { callId: NINE_CHARACTERS }],
  [/unexpected role 'user' after role 'tool'|roles must alternate/i, { alternate: true }],
  [/system role not supported|developer instruction is not enabled/i, { systemRole: false }],
  [
    /image.*(not supported|only supported)|(not support|that support).*image|not a multimodal/i,
    { images: false },
  ],
];

const OPTIONAL_FIELDS = ['stream_options', 'response_format', 'reasoning_effort', 'temperature', 'stop'];
const REFUSAL =
  /unsupported|not support|unrecognized|unknown|not permitted|not allowed|unavailable|extra_forbidden/i;

/** Sets of quirks that might have avoided this refusal, the likeliest first. */
export function learnFrom(refusal: string, quirks: Quirks): Quirks[] {
  const omitted = REFUSAL.test(refusal) ? OPTIONAL_FIELDS.filter((field) => refusal.includes(field)) : [];
  return [
    ...LESSONS.filter(([wording]) => wording.test(refusal)).map(([, lesson]) => lesson),
    ...omitted.map((field) => ({ omit: [...quirks.omit, field] })),
  ].map((lesson) => ({ ...quirks, ...lesson }));
}
