import { ChatModel } from './chat-model';
import type { Endpoint } from './endpoint';
import type { Model, ModelInfo } from './model';
import { PRESETS } from './presets';
import { PATIENCE, type Patience } from './retry';
import { cleanKey, secretsOf } from './server/headers';
import { findObstacle } from './server/reach';
import { survey, type Survey } from './server/survey';
import { isLocal } from './url';

/** In milliseconds. A server that is slower to describe itself is used without. */
const SURVEY_TIMEOUT = { local: 1000, remote: 2500 };

/** Does not fail because a server is down: that shows at the first `send`. */
export async function connectModel(
  saved: Endpoint,
  pastedKey: string | undefined,
  patience: Patience = PATIENCE,
): Promise<Model> {
  const key = cleanKey(pastedKey);
  const local = isLocal(saved.baseUrl);
  const ask = (): Promise<Survey> =>
    survey({ endpoint: saved, key, signal: AbortSignal.timeout(SURVEY_TIMEOUT[local ? 'local' : 'remote']) });
  const [{ httpTransport }, found] = await Promise.all([import('./server/http'), ask()]);
  const endpoint = { ...saved, preset: found.server ?? saved.preset };
  const loadsOnDemand = endpoint.preset === 'ollama' || endpoint.preset === 'lmstudio';
  return new ChatModel({
    endpoint,
    info: { ...describe(endpoint, found.window), url: endpoint.baseUrl.replace(/\?.*/, ''), local },
    transport: httpTransport(endpoint, key),
    secrets: secretsOf(endpoint, key),
    patience,
    readWindow: loadsOnDemand ? async () => (await ask()).window : undefined,
    diagnose: () => findObstacle(endpoint),
  });
}

function describe(endpoint: Endpoint, told?: number): Omit<ModelInfo, 'local'> {
  const { model, preset, contextWindow, reportedWindow, maxOutputTokens } = endpoint;
  return {
    name: model,
    provider: preset,
    contextWindow: contextWindow ?? told ?? reportedWindow ?? PRESETS[preset].window,
    ...(maxOutputTokens && { maxOutputTokens }),
  };
}
