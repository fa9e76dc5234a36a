import { apiAtHost, type Api } from '../../common/model-apis';

export const PRESET_IDS = [
  'ollama',
  'lmstudio',
  'llamacpp',
  'vllm',
  'openai',
  'openrouter',
  'anthropic',
  'gemini',
  'groq',
  'deepseek',
  'mistral',
  'custom',
  'tab',
] as const;

export type PresetId = (typeof PRESET_IDS)[number];

export interface Preset {
  label: string;
  kind: 'local' | 'hosted' | 'other';
  /** The first is the default; the others are also usual. */
  urls: string[];
  /** Assumed until the server tells the real one. */
  window: number;
  /** The protocol that suits it best. Chat Completions, unless it says otherwise. */
  api?: Api;
  /** Where a user gets a key. */
  keyPage?: string;
}

const local = (label: string, window: number, ...ports: number[]): Preset => ({
  label,
  kind: 'local',
  urls: ports.map((port) => `http://localhost:${port}/v1`),
  window,
});

const hosted = (label: string, url: string, keyPage: string): Preset => ({
  label,
  kind: 'hosted',
  urls: [url],
  api: apiAtHost(new URL(url).hostname),
  window: 128_000,
  keyPage,
});

export const PRESETS: Record<PresetId, Preset> = {
  ollama: local('Ollama', 4096, 11434),
  lmstudio: local('LM Studio', 4096, 1234),
  llamacpp: local('llama.cpp', 32_768, 8080, 9931),
  vllm: local('vLLM', 32_768, 8000),
  openai: hosted('OpenAI', 'https://api.openai.com/v1', 'https://platform.openai.com/api-keys'),
  openrouter: hosted('OpenRouter', 'https://openrouter.ai/api/v1', 'https://openrouter.ai/keys'),
  anthropic: hosted(
    'Anthropic',
    'https://api.anthropic.com/v1',
    'https://console.anthropic.com/settings/keys',
  ),
  gemini: hosted(
    'Gemini',
    'https://generativelanguage.googleapis.com/v1beta/openai',
    'https://aistudio.google.com/apikey',
  ),
  groq: hosted('Groq', 'https://api.groq.com/openai/v1', 'https://console.groq.com/keys'),
  deepseek: hosted('DeepSeek', 'https://api.deepseek.com', 'https://platform.deepseek.com/api_keys'),
  mistral: hosted('Mistral', 'https://api.mistral.ai/v1', 'https://console.mistral.ai/api-keys'),
  custom: { label: 'Other server', kind: 'other', urls: [], window: 32_768 },
  tab: { label: 'In this tab', kind: 'other', urls: [], window: 8192 },
};
