import { connectModel } from '../model/connect';
import { endpointFromUrl } from '../model/endpoint';
import type { Model } from '../model/model';

/** A model at any OpenAI-compatible endpoint. */
export function openAiModel(options: {
  url: string;
  model: string;
  key?: string;
  contextWindow?: number;
}): Promise<Model> {
  const { url, model, key, contextWindow } = options;
  return connectModel({ ...endpointFromUrl(url, model), contextWindow }, key);
}
