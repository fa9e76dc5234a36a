import { readableText } from '../../../common/encodings';
import type { SiteConfig } from '../../store/settings/site-config';
import { takeTokensFromLink } from './room-tokens';

let loading: Promise<SiteConfig> | undefined;

/** Reads and applies config.json. Most sites have none to speak of, and do not pay for the code that checks one. */
export function siteConfig(): Promise<SiteConfig> {
  return (loading ??= load(takeTokensFromLink()));
}

async function load(roomToken: string | undefined): Promise<SiteConfig> {
  const response = await fetch('./config.json', { cache: 'no-cache' }).catch(() => undefined);
  const bytes = response?.ok ? new Uint8Array(await response.arrayBuffer()) : new Uint8Array();
  const text = readableText(bytes).trim();
  // Some hosts answer with the home page for a file that is not there.
  if (text === '' || text === '{}' || text.startsWith('<')) return {};

  const { parseSiteConfig, applySiteConfig } = await import('../../store/settings/site-config');
  const config = parseSiteConfig(text);
  applySiteConfig(config, roomToken);
  return config;
}
