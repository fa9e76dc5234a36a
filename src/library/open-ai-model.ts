import type { Api } from '../../common/model-apis';
import { connectModel } from '../model/connect';
import { endpointFromUrl } from '../model/endpoint';
import type { Model } from '../model/model';

/** A model at any endpoint that speaks Chat Completions, Responses or Messages. */
export function openAiModel(options: {
  url: string;
  model: string;
  key?: string;
  contextWindow?: number;
  /** By default, what suits the endpoint. */
  api?: Api;
}): Promise<Model> {
  const { url, model, key, contextWindow, api } = options;
  return connectModel({ ...endpointFromUrl(url, model, api), contextWindow }, key);
}
