import * as z from 'zod';
import { withoutBom } from '../../../common/encodings';
import { API_IDS } from '../../../common/model-apis';
import { browserStorage } from '../../../common/web-storage';
import { endpointFromUrl } from '../../model/endpoint';
import { saveEndpoint, setDefaultEndpoint } from './endpoints';

const ENDPOINT_ID = 'site';
const APPLIED_KEY = 'tabwright.site-config';

/** config.json, beside the app: what whoever hosts it wants everyone to start with. */
const SiteConfig = z.strictObject({
  /** May be relative to the app. */
  endpoint: z.string().trim().min(1).optional(),
  model: z.string().trim().min(1).optional(),
  api: z.enum(API_IDS).optional(),
  contextWindow: z.coerce.number().int().positive().optional(),
  /** For new sessions, unless the user has chosen one. */
  runtime: z.enum(['auto', 'embedded', 'webcontainer']).optional(),
  /** The name of a built-in course, or the address of one. */
  course: z.string().trim().min(1).optional(),
});
export type SiteConfig = z.infer<typeof SiteConfig>;

export function parseSiteConfig(text: string): SiteConfig {
  let json: unknown;
  try {
    json = JSON.parse(withoutBom(text));
  } catch (error) {
    throw new Error(`This site's config.json is not valid JSON, so it was ignored. ${String(error)}`, {
      cause: error,
    });
  }
  const { data, error } = SiteConfig.safeParse(json);
  if (data && !data.endpoint !== !data.model) {
    throw new Error('This site\'s config.json was ignored: "endpoint" and "model" go together.');
  }
  if (data) return data;
  throw new Error(
    `This site's config.json was ignored. It takes endpoint, model, api, contextWindow, runtime and course. ${z.prettifyError(error)}`,
  );
}

/**
 * Saves the site's endpoint as the default, once for each change to it, so that a user's own choice holds.
 * `roomToken` is its key. Nothing is contacted.
 */
export function applySiteConfig(
  { endpoint, model, api, contextWindow }: SiteConfig,
  roomToken?: string,
): void {
  if (!endpoint || !model) return;
  const url = /^[./]/.test(endpoint) ? new URL(endpoint, location.href).href : endpoint;
  const wanted = JSON.stringify([url, model, contextWindow, ...(api ? [api] : [])]);
  if (!roomToken && browserStorage.getText(APPLIED_KEY) === wanted) return;

  const saved = { ...endpointFromUrl(url, model, api), id: ENDPOINT_ID, label: 'This site', contextWindow };
  saveEndpoint(saved, roomToken ? { key: roomToken, remember: true } : undefined);
  setDefaultEndpoint(ENDPOINT_ID);
  browserStorage.setText(APPLIED_KEY, wanted);
}
