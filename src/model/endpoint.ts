import * as z from 'zod';
import { randomId } from '../../common/id';
import { API_IDS, type Api } from '../../common/model-apis';
import { PRESET_IDS, PRESETS } from './presets';
import { apiIn, normalizeUrl, presetFor } from './url';

export const REASONING_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

const tokens = z.int().positive();

/** Where a model is and how to talk to it. The key is never part of it. */
export const Endpoint = z.object({
  id: z.string().min(1),
  label: z.string().min(1),
  preset: z.enum(PRESET_IDS),
  /** For the 'tab' preset, where the GGUF file came from. */
  baseUrl: z.url(),
  /** Set by the user, and used instead of the preset's. */
  api: z.enum(API_IDS).optional(),
  model: z.string(),
  /** The server's list, when it was last fetched. */
  models: z.array(z.string()).default([]),
  /** Set by the user, and used instead of what the server says. */
  contextWindow: tokens.optional(),
  /** What the server said at the last check. Ollama and LM Studio tell only while a model is loaded. */
  reportedWindow: tokens.optional(),
  maxOutputTokens: tokens.optional(),
  temperature: z.number().min(0).max(2).optional(),
  reasoningEffort: z.enum(REASONING_EFFORTS).optional(),
  /** `{key}` in a value stands for the key, which then goes there and not in Authorization. */
  extraHeaders: z.record(z.string(), z.string()).default({}),
  /** Merged into each request. A null removes a field. */
  extraBody: z.record(z.string(), z.json()).default({}),
  /** 'text' describes tools in the prompt, for servers and models that have no tool calls. */
  toolProtocol: z.enum(['native', 'text']).default('native'),
  /** The models for which the connection check chose the text protocol. */
  textOnly: z.array(z.string()).default([]),
  images: z.boolean().default(true),
});

export type Endpoint = z.infer<typeof Endpoint>;

export function apiOf({ api, preset }: Pick<Endpoint, 'api' | 'preset'>): Api {
  return preset === 'tab' ? 'chat' : (api ?? PRESETS[preset].api ?? 'chat');
}

export function protocolOf({ toolProtocol, textOnly, model }: Endpoint): Endpoint['toolProtocol'] {
  return textOnly.includes(model) ? 'text' : toolProtocol;
}

/** Throws an error that says what a URL should look like, if this is none. */
export function endpointFromUrl(url: string, model: string, api = apiIn(url)): Endpoint {
  const baseUrl = normalizeUrl(url);
  const preset = presetFor(baseUrl);
  const label = preset === 'custom' ? new URL(baseUrl).host : PRESETS[preset].label;
  return Endpoint.parse({ id: randomId(), label, preset, baseUrl, ...(api && { api }), model: model.trim() });
}
