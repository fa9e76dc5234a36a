import type { PresetId } from './presets';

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

export const NINE_CHARACTERS = /^[a-zA-Z\d]{9}$/;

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
