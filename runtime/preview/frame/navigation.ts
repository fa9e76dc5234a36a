import { get, SITE_ORIGIN, type FrameApi, type Move } from '../protocol';
import { pathOf, portRequestOf, type Page } from './page';

const URL_PARTS = [
  'href',
  'origin',
  'protocol',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
] as const;

export interface Navigation extends Pick<FrameApi, 'traversed'> {
  /** What stands in for `location`. */
  place: { href: string };
}

/** The frame may not navigate, so links, forms, `location` and `history` ask the app for the next page. */
export function routeNavigation(page: Page, hasOwnBase: boolean): Navigation {
  /** The state of each history entry that this page has made, by its distance from the first. */
  const states = new Map<number, unknown>();
  let position = 0;

  // The <base> is ours, and a router such as Vue's would take it for the root of the app.
  const query = document.querySelector.bind(document);
  if (!hasOwnBase)
    document.querySelector = (selector: string) => (selector === 'base' ? null : query(selector));

  function setUrl(url: URL): void {
    page.url = url;
    if (!hasOwnBase) query('base')?.setAttribute('href', url.href);
  }

  function move(url: URL, how: Move, state: unknown = null): void {
    setUrl(url);
    states.set(how === 'push' ? ++position : position, state);
    void page.owner.moved(pathOf(url), how);
  }

  function announce(oldURL: string): void {
    const newURL = page.url.href;
    dispatchEvent(new PopStateEvent('popstate', { state: history.state }));
    if (oldURL !== newURL && differsOnlyInFragment(oldURL, newURL))
      dispatchEvent(new HashChangeEvent('hashchange', { oldURL, newURL }));
  }

  function traversed(steps: number, path: string): void {
    const { href } = page.url;
    position += steps;
    setUrl(new URL(SITE_ORIGIN + path));
    announce(href);
  }

  function go(address: string | URL, how: Move = 'push'): void {
    const url = page.own(address);
    if (!url) return page.blocked(String(address));
    const [oldURL, newURL] = [page.url.href, url.href];
    if (!newURL.includes('#') || !differsOnlyInFragment(oldURL, newURL)) {
      return void page.owner.navigate(get(pathOf(url)), how);
    }
    if (newURL !== oldURL) {
      move(url, how);
      setTimeout(announce, 0, oldURL);
    }
    scrollToFragment(url);
  }

  async function submit(form: HTMLFormElement, submitter: HTMLElement | null = null): Promise<void> {
    // Attributes, since a field named "action" or "method" hides the property.
    const setting = (name: string): string =>
      submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? '';
    const action = setting('action') || page.url.href;
    const url = page.own(action);
    if (!url) return page.blocked(action);
    const data = new FormData(form, submitter);
    const fields = new URLSearchParams(
      [...data].map(([name, value]) => [name, value instanceof File ? value.name : value]),
    );
    if (setting('method').toLowerCase() !== 'post') {
      url.search = fields.toString();
      return page.owner.navigate(get(pathOf(url)), 'push');
    }
    const body = setting('enctype') === 'multipart/form-data' ? data : fields;
    const request = new Request(url, { method: 'POST', body, headers: get('').headers });
    return page.owner.navigate(await portRequestOf(request, pathOf(url)), 'push');
  }

  onDefault('click', (event) => {
    const link = event
      .composedPath()
      .find((node) => node instanceof Element && node.matches('a[href], area[href]'));
    const href = (link as Element | undefined)?.getAttribute('href');
    if (href == null || /^\s*javascript:/i.test(href)) return;
    event.preventDefault();
    go(href);
  });
  onDefault('submit', (event) => {
    const form = event.target as HTMLFormElement;
    if (form.getAttribute('method') === 'dialog') return;
    event.preventDefault();
    void submit(form, event.submitter);
  });
  HTMLFormElement.prototype.submit = function () {
    void submit(this);
  };
  window.open = (address = '') => (go(address), null);

  const record = (how: Move) => (state: unknown, _title: string, address?: string | URL | null) =>
    move(page.own(address ?? page.url) ?? page.url, how, state);
  const travel = (steps = 0): void => void page.owner.go(steps);
  Object.assign(history, {
    pushState: record('push'),
    replaceState: record('replace'),
    go: travel,
    back: () => travel(-1),
    forward: () => travel(1),
  });
  Object.defineProperty(history, 'state', { get: () => states.get(position) ?? null });
  Object.defineProperty(document, 'URL', { get: () => page.url.href });

  const place = {
    href: '',
    assign: (address: string | URL) => go(address),
    replace: (address: string | URL) => go(address, 'replace'),
    reload: () => travel(),
    toString: () => page.url.href,
  };
  for (const part of URL_PARTS) {
    Object.defineProperty(place, part, {
      enumerable: true,
      get: () => page.url[part],
      set: (value) => go(part === 'href' ? value : Object.assign(new URL(page.url), { [part]: value })),
    });
  }
  addEventListener('load', () => scrollToFragment(page.url));
  return { place, traversed };
}

const differsOnlyInFragment = (a: string, b: string): boolean => a.split('#')[0] === b.split('#')[0];

function scrollToFragment({ href, hash }: URL): void {
  if (href.endsWith('#')) scrollTo(0, 0);
  else if (hash) document.getElementById(decodeURIComponent(hash.slice(1)))?.scrollIntoView();
}

/** Runs where the browser's own action would: after the page's listeners, even one that stops the event. */
function onDefault<Type extends 'click' | 'submit'>(
  type: Type,
  act: (event: WindowEventMap[Type]) => void,
): void {
  const arm = (event: WindowEventMap[Type]): void => {
    const over = new AbortController();
    const last = (seen: Event): void => {
      const ends = seen.cancelBubble || seen.currentTarget === window;
      if (seen === event && ends && !event.defaultPrevented) act(event);
    };
    for (const node of event.composedPath()) node.addEventListener(type, last, { signal: over.signal });
    setTimeout(() => over.abort());
  };
  addEventListener(type, arm, { capture: true });
}
