import { headersFor } from '../../common/closed-pages';
import { ISOLATION_HEADERS } from './headers';

/** Filled in by the build. An asset's value is its integrity hash. */
declare const SITE: { version: string; files: Record<string, string | null>; onDemand: string[] };

/** As much of a service worker's scope as is used here. Its full types clash with those of a page. */
interface Scope {
  registration: { scope: string };
  clients: {
    claim(): Promise<void>;
    matchAll(options: { includeUncontrolled: true }): Promise<{ url: string }[]>;
  };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
}
interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response> | Response): void;
}

const worker = self as unknown as Scope;
const ROOT = worker.registration.scope;
/** Sites under one origin share their caches, so the names say whose each is. */
const PREFIX = `tabwright ${ROOT} `;
const DOWNLOADS_AT_ONCE = 6;

/** An asset's name holds its hash, so versions share them, and an install that broke off goes on where it was. */
function cacheFor(path: string): Promise<Cache> {
  return caches.open(PREFIX + (path.startsWith('assets/') ? 'assets' : SITE.version));
}

// A new version waits until no tab uses the old one, so an open tab always finds its own files.
worker.addEventListener('install', (event) => event.waitUntil(keepAll()));
worker.addEventListener('activate', (event) =>
  event.waitUntil(dropOtherVersions().then(() => worker.clients.claim())),
);
worker.addEventListener('message', (event) => event.waitUntil(takeOverIfAlone()));

worker.addEventListener('fetch', (event) => {
  const { method, url, mode } = event.request;
  if (method !== 'GET' || !url.startsWith(ROOT)) return;
  const rest = url.slice(ROOT.length);
  if (mode === 'navigate' && rest.startsWith('%23'))
    return event.respondWith(Response.redirect(`${ROOT}#${rest.slice(3)}`));
  const path = decodeURI(rest.replace(/[?#].*/s, '')) || 'index.html';
  // All else, such as a relayed model's stream, goes by untouched.
  if (Object.hasOwn(SITE.files, path))
    event.respondWith(kept(path).then((response) => withHeaders(response, path)));
});

async function keepAll(): Promise<void> {
  const waiting = Object.keys(SITE.files).filter((path) => !SITE.onDemand.includes(path));
  const download = async (): Promise<void> => {
    for (let path = waiting.pop(); path; path = waiting.pop()) {
      if (await (await cacheFor(path)).match(ROOT + path)) continue;
      const response = await fetchFresh(path);
      if (!response.ok)
        throw new Error(`${path} could not be kept for offline use: status ${response.status}.`);
      await (await cacheFor(path)).put(ROOT + path, response);
    }
  };
  await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, download));
}

async function kept(path: string): Promise<Response> {
  const cache = await cacheFor(path).catch(() => undefined);
  const stored = await cache?.match(ROOT + path);
  if (stored) return stored;
  const response = await fetchFresh(path);
  // A full disk must not cost the page its file.
  if (response.ok) await cache?.put(ROOT + path, response.clone()).catch(() => {});
  return response;
}

/** The integrity check keeps a network's sign-in page from being stored as a script. */
function fetchFresh(path: string): Promise<Response> {
  const integrity = SITE.files[path];
  return fetch(ROOT + path, integrity ? { integrity } : { cache: 'no-cache' });
}

/** For hosts that set no headers. A new response also sheds any redirect, which a navigation would refuse. */
function withHeaders(response: Response, path: string): Response {
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries({ ...ISOLATION_HEADERS, ...headersFor(path) }))
    headers.set(name, value);
  return new Response(response.body, { status: response.status, headers });
}

async function dropOtherVersions(): Promise<void> {
  const current = [`${PREFIX}assets`, PREFIX + SITE.version];
  for (const name of await caches.keys())
    if (name.startsWith(PREFIX) && !current.includes(name)) await caches.delete(name);
  const assets = await cacheFor('assets/');
  for (const request of await assets.keys()) {
    if (!Object.hasOwn(SITE.files, request.url.slice(ROOT.length))) await assets.delete(request);
  }
}

/** Asked by a page that has only just loaded. If it is the only one, no run can be interrupted. */
async function takeOverIfAlone(): Promise<void> {
  const pages = await worker.clients.matchAll({ includeUncontrolled: true });
  const isApp = ({ url }: { url: string }): boolean =>
    [ROOT, `${ROOT}index.html`].includes(url.replace(/[?#].*/s, ''));
  if (pages.filter(isApp).length <= 1) await worker.skipWaiting();
}
