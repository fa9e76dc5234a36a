import { isLocal } from '../../common/addresses';
import { Dialect } from './client/dialect';
import { ModelClient } from './client/model-client';
import type { Endpoint } from './endpoint';
import type { Model, ModelInfo } from './model';
import { PRESETS } from './presets';
import type { Quirks } from './request/quirks';
import { PATIENCE, type Patience } from './client/retry';
import { cleanKey, secretsOf, sendsKey } from './server/headers';
import { findObstacle } from './server/reach';
import { loadedWindow, survey, type Access, type Survey } from './server/survey';

/** In milliseconds. A server that is slower to describe itself is used without. */
const SURVEY_TIMEOUT = { local: 1500, remote: 2500 };

/** Does not fail because a server is down: that shows at the first `send`. */
export async function connectModel(
  endpoint: Endpoint,
  key: string | undefined,
  patience: Patience = PATIENCE,
): Promise<Model> {
  if (endpoint.preset !== 'tab') return connectServer(endpoint, cleanKey(key), patience);
  const { tabTransport } = await import('./tab/transport');
  const info = { ...describe(endpoint), local: true };
  return new ModelClient({
    endpoint,
    dialect: await Dialect.of({ ...endpoint, images: false }),
    info,
    transport: tabTransport(endpoint.baseUrl, info.contextWindow),
    patience,
  });
}

async function connectServer(saved: Endpoint, key: string | undefined, patience: Patience): Promise<Model> {
  const local = isLocal(saved.baseUrl);
  const timeout = SURVEY_TIMEOUT[local ? 'local' : 'remote'];
  const access = (): Access => ({ endpoint: saved, key, signal: AbortSignal.timeout(timeout) });
  const [{ httpTransport }, first] = await Promise.all([import('./server/http'), survey(access())]);

  async function modelFor(found: Survey): Promise<Model> {
    const preset = found.server ?? saved.preset;
    const endpoint: Endpoint = {
      ...saved,
      preset,
      images: saved.images && found.images !== false,
      // When its chat template has no place for tools, llama-server drops them without a word.
      toolProtocol: found.tools === false ? 'text' : saved.toolProtocol,
    };
    const loadsOnDemand = preset === 'ollama' || preset === 'lmstudio';
    const info = describe(endpoint, found.window);
    return new ModelClient({
      endpoint,
      dialect: await Dialect.of(endpoint, quirksFrom(found, info.contextWindow)),
      info: { ...info, url: endpoint.baseUrl.replace(/\?.*/, ''), local },
      transport: httpTransport(endpoint, key),
      secrets: secretsOf(endpoint, key),
      hasKey: sendsKey(endpoint, key),
      patience,
      readWindow: loadsOnDemand ? () => loadedWindow(access(), preset) : undefined,
      diagnose: () => findObstacle(endpoint, key),
    });
  }

  let [known, model] = [first, await modelFor(first)];
  return {
    get info() {
      return model.info;
    },
    prepare: (request) => model.prepare(request),
    send: (body, options) => model.send(body, options),
    async refresh() {
      if (!local) return;
      const found = await survey(access());
      const hasChanged =
        (found.window && found.window !== known.window) ||
        (found.server && (found.server !== known.server || found.tools !== known.tools));
      if (hasChanged) [known, model] = [found, await modelFor(found)];
    },
  };
}

function quirksFrom({ maxOutputTokens, thinksAdaptively }: Survey, window: number): Partial<Quirks> {
  return {
    // Some servers refuse a request that would not fit the window together with its longest reply.
    defaultOutputTokens: Math.floor(Math.min(window / 4, 64_000)),
    ...(maxOutputTokens && { maxOutputTokens }),
    ...(thinksAdaptively !== undefined && { thinking: thinksAdaptively ? 'adaptive' : 'enabled' }),
  };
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
