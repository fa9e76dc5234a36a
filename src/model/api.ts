/** The wire protocols. Each has a folder of its name, which `loadProtocol` loads. */
export const API_IDS = ['chat', 'responses', 'messages'] as const;
export type Api = (typeof API_IDS)[number];

export const APIS: Record<Api, { label: string; route: string }> = {
  chat: { label: 'Chat Completions', route: '/chat/completions' },
  responses: { label: 'Responses', route: '/responses' },
  messages: { label: 'Messages', route: '/messages' },
};

export const ANTHROPIC_VERSION = '2026-10-21';
