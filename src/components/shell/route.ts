/** A link's own token, or the address of something to open. */
export type Arriving = { token: string } | { from: string };

export type Route =
  | { page: 'home' | 'sessions' | 'settings' | 'check' | 'lab' | 'missing' }
  /** `at` is the id of a message to show. */
  | { page: 'session'; id: string; at?: string }
  | { page: 'demo'; example: string }
  | { page: 'workshop'; path: string }
  | { page: 'open' | 'embed'; arriving: Arriving };

const PLAIN_PAGES = ['sessions', 'settings', 'check'] as const;

/** Routes live in the hash, so that any static host can serve them. */
export function routeOf(hash: string, search = ''): Route {
  const arrival = arrivalIn(hash, search);
  if (arrival) return arrival;
  const inWorkshop = /^#(?:\/|%(?:25)*2f)?workshop($|[/?%].*)/is.exec(hash)?.[1];
  if (/^\/lab\/?(\?|$)/.test(inWorkshop ?? '')) return { page: 'lab' };
  if (inWorkshop !== undefined) return { page: 'workshop', path: inWorkshop };
  const path = hash.replace(/^#\/?/, '').replace(/\/?(\?.*)?$/, '');
  if (path === '') return { page: 'home' };
  const example = path === 'demo' ? 'shop' : /^example\/([\w-]+)$/.exec(path)?.[1];
  if (example) return { page: 'demo', example };
  const id = /^session\/([\w-]+)$/.exec(path)?.[1];
  const at = /\?at=([\w-]+)$/.exec(hash)?.[1];
  if (id) return { page: 'session', id, ...(at && { at }) };
  return { page: PLAIN_PAGES.find((page) => page === path) ?? 'missing' };
}

function arrivalIn(hash: string, search: string): Route | undefined {
  // A mail client may have percent-encoded the slashes.
  const [, page, token] = /^#(?:\/|%(?:25)*2f)?(open|embed)(?:\/|%(?:25)*2f)(.*)/is.exec(hash) ?? [];
  if (token !== undefined) return { page: page === 'embed' ? page : 'open', arriving: { token } };
  const [, where, query] = /^#?\/?(open|embed|)(\?.*)?$/s.exec(hash) ?? [];
  const from = where !== undefined && new URLSearchParams(query ?? search).get('from');
  return from ? { page: where === 'embed' ? where : 'open', arriving: { from } } : undefined;
}

export const sessionHref = (id: string, at?: string): string => `#/session/${id}${at ? `?at=${at}` : ''}`;

export function goTo(href: string): void {
  location.hash = href;
}

/** Goes there with no way back to this address, and without its `?from=`. The page is not loaded again. */
export function replaceRoute(href: string): void {
  history.replaceState(null, '', location.pathname + href);
  dispatchEvent(new HashChangeEvent('hashchange'));
}
