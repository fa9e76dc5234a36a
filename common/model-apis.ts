/** The wire protocols. Each has a folder of its name in src/model. */
export const API_IDS = ['chat', 'responses', 'messages'] as const;
export type Api = (typeof API_IDS)[number];

export const APIS: Record<
  Api,
  { label: string; route: string; /** The host that it suits best. */ home?: string }
> = {
  chat: { label: 'Chat Completions', route: '/chat/completions' },
  responses: { label: 'Responses', route: '/responses', home: 'api.openai.com' },
  messages: { label: 'Messages', route: '/messages', home: 'api.anthropic.com' },
};

export const ANTHROPIC_VERSION = '2026-10-21';

/** The API whose route ends this path. */
export function apiAtEndOf(pathname: string): Api | undefined {
  const path = pathname.toLowerCase().replace(/\/+$/, '');
  return API_IDS.find((api) => path.endsWith(APIS[api].route));
}

export const apiAtHost = (hostname: string): Api =>
  API_IDS.find((api) => APIS[api].home === hostname) ?? 'chat';
