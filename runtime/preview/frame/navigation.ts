import { get } from '../protocol';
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

/**
 * The frame may not navigate, so links, forms, `location` and `history` ask the app for the next page.
 * Returns what stands in for `location`.
 */
export function routeNavigation(page: Page, hasOwnBase: boolean): object {
  let state: unknown = null;

  function move(url: URL, how: 'push' | 'replace'): void {
    page.url = url;
    if (!hasOwnBase) document.querySelector('base')?.setAttribute('href', url.href);
    void page.owner.moved(pathOf(url), how);
  }

  function go(address: string | URL): void {
    const url = page.own(address);
    if (!url) return page.blocked(String(address));
    const [oldURL, newURL] = [page.url.href, url.href];
    if (!newURL.includes('#') || newURL.split('#')[0] !== oldURL.split('#')[0]) {
      return void page.owner.navigate(get(pathOf(url)));
    }
    if (newURL !== oldURL) {
      move(url, 'push');
      setTimeout(() => dispatchEvent(new HashChangeEvent('hashchange', { oldURL, newURL })));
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
      return page.owner.navigate(get(pathOf(url)));
    }
    const body = setting('enctype') === 'multipart/form-data' ? data : fields;
    return page.owner.navigate(await portRequestOf(new Request(url, { method: 'POST', body }), url));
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

  const record =
    (how: 'push' | 'replace') => (data: unknown, _title: string, address?: string | URL | null) => {
      state = data;
      move(page.own(address ?? page.url) ?? page.url, how);
    };
  Object.assign(history, {
    pushState: record('push'),
    replaceState: record('replace'),
    back: () => void page.owner.back(),
  });
  history.go = (steps) => void (steps === -1 && history.back());
  Object.defineProperty(history, 'state', { get: () => state });

  const place = {
    assign: go,
    replace: go,
    reload: () => void page.owner.navigate(get(pathOf(page.url))),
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
  return place;
}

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
