// What a server tells about itself. Only GET requests: they cost nothing and load no model.
import { isLocal } from '../../../common/addresses';
import { readAtMost } from '../../../common/read-bytes';
import type { Endpoint } from '../endpoint';
import { refusalText, ServerFailure } from '../failure';
import { asCount, asObject, asObjects, asText, parseJson } from '../json';
import type { Json, JsonObject } from '../model';
import type { PresetId } from '../presets';
import { apiUrl, nativeUrl } from '../url';
import { requestInit } from './headers';

export interface Access {
  endpoint: Endpoint;
  key: string | undefined;
  signal: AbortSignal;
}

export interface ListedModel {
  name: string;
  window?: number;
  owner?: string;
  /** What Anthropic's list tells. */
  maxOutputTokens?: number;
  thinksAdaptively?: boolean;
}

export interface Survey extends Pick<ListedModel, 'maxOutputTokens' | 'thinksAdaptively'> {
  /** The kind of server, where it shows. */
  server?: PresetId;
  window?: number;
  images?: boolean;
  tools?: boolean;
}

/** A list of models, or a server's settings. */
const MAX_ANSWER = 32 * 2 ** 20;

/** Rejects with a `ServerFailure`. */
export async function getJson(url: string, { endpoint, key, signal }: Access): Promise<Json> {
  // The server is not yet known, and may be one whose CORS rules refuse the headers of the Messages API.
  const init = requestInit(endpoint, key, 'chat');
  const noAnswer = (): never => {
    throw new ServerFailure('no-answer');
  };
  const response = await fetch(url, { ...init, signal, cache: 'no-store' }).catch(noAnswer);
  if (!response.ok) throw new ServerFailure({ status: response.status, body: await refusalText(response) });
  const body = new TextDecoder().decode(await readAtMost(response, MAX_ANSWER).catch(noAnswer));
  const value = parseJson(body);
  if (value === undefined) throw new ServerFailure({ status: response.status, body });
  return value;
}

const WINDOW_FIELDS = [
  'max_model_len',
  'context_length',
  'context_window',
  'max_context_length',
  'max_input_tokens',
];

const NOT_FOR_CHAT = /embed|rerank|whisper|\btts\b|dall-e|moderation/i;

const adaptiveThinking = ({ capabilities }: JsonObject): JsonObject =>
  asObject(asObject(asObject(asObject(capabilities).thinking).types).adaptive);

/** Rejects with a `ServerFailure`. */
export async function listModels(access: Access): Promise<ListedModel[]> {
  const url = new URL(apiUrl(access.endpoint.baseUrl, '/models'));
  // It lists twenty unless asked for more.
  if (access.endpoint.preset === 'anthropic') url.searchParams.set('limit', '1000');
  const list = await getJson(url.href, access);
  return asObjects(asObject(list).data ?? list)
    .map((entry) => ({
      // Gemini lists "models/gemini-…", and takes the name with or without that.
      name:
        access.endpoint.preset === 'gemini' ? asText(entry.id).replace(/^models\//, '') : asText(entry.id),
      window: WINDOW_FIELDS.map((field) => asCount(entry[field])).find(Boolean),
      owner: asText(entry.owned_by),
      maxOutputTokens: asCount(entry.max_tokens) || undefined,
      thinksAdaptively: flag(adaptiveThinking(entry).supported),
    }))
    .filter((model) => model.name && !NOT_FOR_CHAT.test(model.name));
}

/** To Ollama, a name without a tag means `:latest`. */
const isSameModel = (one: string, other: string): boolean =>
  one.toLowerCase().replace(/:latest$/, '') === other.toLowerCase().replace(/:latest$/, '');

const flag = (value: Json | undefined): boolean | undefined =>
  typeof value === 'boolean' ? value : undefined;

const NATIVE = {
  llamacpp: { route: '/props', read: readLlamaCpp },
  ollama: { route: '/api/ps', read: readOllama },
  lmstudio: { route: '/api/v1/models', read: readLmStudio },
};

function readLlamaCpp(props: JsonObject): Survey {
  if (!props.default_generation_settings) return {};
  return {
    server: 'llamacpp',
    window: asCount(asObject(props.default_generation_settings).n_ctx) || undefined,
    images: flag(asObject(props.modalities).vision),
    tools: flag(asObject(props.chat_template_caps).supports_tool_calls),
  };
}

function readOllama({ models }: JsonObject, name: string): Survey {
  if (!Array.isArray(models)) return {};
  const loaded = asObjects(models).find((model) => isSameModel(asText(model.name ?? model.model), name));
  return { server: 'ollama', window: asCount(loaded?.context_length) || undefined };
}

function readLmStudio({ models }: JsonObject, name: string): Survey {
  const all = asObjects(models).filter((model) => 'loaded_instances' in model);
  if (all.length === 0) return {};
  const loaded = (model?: JsonObject): JsonObject[] => asObjects(model?.loaded_instances);
  const model = all.find((one) => one.key === name || loaded(one).some(({ id }) => id === name));
  const instance = loaded(model).find(({ id }) => id === name) ?? loaded(model)[0];
  const window = asCount(asObject(instance?.config).context_length) || undefined;
  return { server: 'lmstudio', window, images: flag(asObject(model?.capabilities).vision) };
}

/** Undefined unless the model is loaded. */
export async function loadedWindow(access: Access, server: keyof typeof NATIVE): Promise<number | undefined> {
  return (await askNative(access, server)).window;
}

function askNative(access: Access, server: keyof typeof NATIVE): Promise<Survey> {
  const { route, read } = NATIVE[server];
  return getJson(nativeUrl(access.endpoint.baseUrl, route), access).then(
    (value) => read(asObject(value), access.endpoint.model),
    () => ({}),
  );
}

/** Never rejects: a server that is down, or tells nothing, gives an empty survey. */
export async function survey(access: Access): Promise<Survey> {
  const { baseUrl, preset, model: name } = access.endpoint;
  // A local preset may be only a guess from the port, so every kind of server is asked after.
  const kinds = (Object.keys(NATIVE) as (keyof typeof NATIVE)[]).filter(
    (kind) => kind === preset || isLocal(baseUrl),
  );
  const [models, ...answers] = await Promise.all([
    listModels(access).catch(() => []),
    ...kinds.map((kind) => askNative(access, kind)),
  ]);
  const native = answers.find((answer) => answer.server);
  const listed = models.find((model) => isSameModel(model.name, name));
  const server = native?.server ?? (models[0]?.owner === 'vllm' ? 'vllm' : undefined);
  const { maxOutputTokens, thinksAdaptively } = listed ?? {};
  return { ...native, server, window: native?.window ?? listed?.window, maxOutputTokens, thinksAdaptively };
}
