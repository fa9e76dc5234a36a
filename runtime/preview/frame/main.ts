// Runs in the preview's sandboxed frame, before the page does. It makes the page work without a network;
// what keeps the page from the network is the policy in preview.html.
import { connect } from '../../../common/rpc';
import { headerOf, type FrameApi, type FrameOwner, type Loaded, type Visit } from '../protocol';
import { inspect } from './inspect';
import { createLoopGuard } from './loop-guard';
import { routeNavigation } from './navigation';
import { blobUrl, Page, textOf } from './page';
import { routeRequests } from './requests';
import { Resources } from './resources';
import { HOOKS } from './rewrite-script';
import { Scripts } from './scripts';
import { routeSockets } from './sockets';
import { provideStorage } from './storage';

async function show(visit: Visit, port: MessagePort): Promise<void> {
  let written = (): void => {};
  const ready = new Promise<void>((resolve) => (written = resolve));
  const api: Partial<FrameApi> = { ping() {}, ready: () => ready };
  const page = new Page(connect<FrameOwner>(port, api).peer, visit);
  const scripts = new Scripts(page);
  const resources = new Resources(page, scripts);

  const source = documentOf(visit.page);
  const ownBase = page.own(source.querySelector('base')?.getAttribute('href') ?? 'about:', page.url.href);
  const base = (ownBase ?? page.url).href;
  const refresh = source.querySelector('meta[http-equiv=refresh i]');
  refresh?.remove();
  await resources.prepare(source, base, textOf(visit.page));
  source.head.prepend(Object.assign(source.createElement('base'), { href: base }));

  // This drops every listener, so ours come after it.
  document.open();
  const { place, traversed } = routeNavigation(page, ownBase !== undefined);
  routeRequests(page);
  routeSockets(page);
  provideStorage(page, visit);
  resources.watch();
  reportViolations(page);
  const { owner, activity } = page;
  inspect(api, { owner, activity, driven: visit.driven, addressOf: (blob) => resources.addressOf(blob) });
  Object.assign(api, { traversed });
  // Only some browsers can block WebRTC. A SharedWorker cannot start here, and Vite does without one only if there is none.
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'SharedWorker'])
    Reflect.deleteProperty(window, name);
  Reflect.set(window, HOOKS, {
    loop: createLoopGuard(),
    place: (value: unknown) => (value === location ? place : value),
    holder: holderOf(place),
    importFrom: (url: string) => (name: unknown, options?: ImportCallOptions) =>
      scripts.import(String(name), url, options),
    meta: (url: string) => scripts.meta(url),
  });
  // Chromium calls a written document complete at `close`, even while its modules have yet to run.
  addEventListener('load', activity.begin(`GET ${page.url.pathname}`), { once: true });
  document.write(`<!doctype html>${source.documentElement.outerHTML}`);
  document.close();
  written();

  const [, seconds, target] =
    /^\s*(\d+)[\s;,]*(?:url\s*=\s*)?['"]?([^'"]*)/i.exec(refresh?.getAttribute('content') ?? '') ?? [];
  if (seconds) setTimeout(() => Object.assign(place, { href: target }), Number(seconds) * 1000);
}

/** Passes on any value but the window or the document, and for those gives one whose `location` is ours. */
function holderOf(place: { href: string }): (value: unknown) => unknown {
  const view = (real: object): object =>
    new Proxy(
      {},
      {
        get: (_, key) => (key === 'location' ? place : Reflect.get(real, key)),
        set: (_, __, address) => Reflect.set(place, 'href', address),
      },
    );
  const [ofWindow, ofDocument] = [window, document].map(view);
  return (value) => (value === window ? ofWindow : value === document ? ofDocument : value);
}

/** Whatever is not HTML is shown as a browser would show it. */
function documentOf(loaded: Loaded): Document {
  const type =
    headerOf(loaded, 'content-type') ?? (/^\s*</.test(textOf(loaded)) ? 'text/html' : 'text/plain');
  const isHtml = type.includes('html');
  const source = new DOMParser().parseFromString(isHtml ? textOf(loaded) : '', 'text/html');
  if (type.startsWith('image/')) {
    source.body.append(Object.assign(source.createElement('img'), { src: blobUrl(loaded.body, type) }));
  } else if (!isHtml) {
    const text = Object.assign(source.createElement('pre'), { textContent: textOf(loaded) });
    text.style.whiteSpace = 'pre-wrap';
    source.body.append(text);
  }
  return source;
}

function reportViolations(page: Page): void {
  addEventListener('securitypolicyviolation', ({ blockedURI, effectiveDirective }) => {
    if (!URL.canParse(blockedURI) || blockedURI.startsWith('about:')) return;
    if (!page.own(blockedURI)) page.blocked(blockedURI);
    else if (/^(frame|worker)-src/.test(effectiveDirective))
      page.report('The preview does not load inner frames or the files of workers.');
  });
}

addEventListener('message', function start({ source, data, ports: [port] }) {
  if (source === window || !port) return;
  removeEventListener('message', start);
  void show(data, port);
});
