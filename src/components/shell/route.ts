export type Route =
  { page: 'home' | 'demo' | 'sessions' | 'settings' | 'check' | 'missing' } | { page: 'session'; id: string };

const PLAIN_PAGES = ['demo', 'sessions', 'settings', 'check'] as const;

/** Routes live in the hash, so that any static host can serve them. */
export function routeOf(hash: string): Route {
  const path = hash.replace(/^#\/?/, '').replace(/\/?(\?.*)?$/, '');
  if (path === '') return { page: 'home' };
  const id = /^session\/([\w-]+)$/.exec(path)?.[1];
  if (id) return { page: 'session', id };
  return { page: PLAIN_PAGES.find((page) => page === path) ?? 'missing' };
}

export const sessionHref = (id: string): string => `#/session/${id}`;

export function goTo(href: string): void {
  location.hash = href;
}
