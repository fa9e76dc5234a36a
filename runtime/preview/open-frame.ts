import bundle from 'virtual:preview-frame';
import * as z from 'zod';
import { Channels } from './channels';
import { setCookie } from './cookies';
import { Move, PageLink, Path, type Frame, type FrameEvents } from './page-link';
import type { FrameApi, FrameOwner, Loaded, PageOwner, Visit } from './protocol';
import type { Site } from './site';

// The frame runs the project's code, so nothing that it sends is taken on trust.
const Pairs = z.array(z.tuple([z.string(), z.string()]));
const Request = z.object({
  method: z.string().regex(/^[A-Z]+$/),
  path: Path,
  headers: Pairs,
  body: z.instanceof(Uint8Array).optional(),
});
const Target = z.object({ path: Path, port: z.int().min(0).max(65_535).optional() });
const SiteRequest = Request.extend(Target.shape);
const Message = z.union([z.string(), z.instanceof(Uint8Array)]);
const Closing = z.tuple([z.int().min(1000).max(4999).optional(), z.string().max(123).optional()]);

/** Named, or each line of a stack that passes through it would hold all of its text. */
const SCRIPT = `${bundle['main.js']}//# sourceURL=tabwright-preview`;

export interface FrameOptions {
  /** An agent drives the page. */
  driven: boolean;
  /** Where preview.html is. */
  holderUrl: string;
}

/**
 * Shows one page in `parent`.
 *
 * There are two frames. The outer is preview.html, whose policy allows no request and no navigation. The
 * inner inherits that policy, and is sandboxed to an origin of its own, away from our storage and keys.
 */
export function openFrame(
  parent: HTMLElement,
  site: Site,
  page: Loaded,
  events: FrameEvents,
  { driven, holderUrl }: FrameOptions,
): Frame {
  const channels = new Channels(site);
  const { port1, port2 } = new MessageChannel();
  const owner: Omit<FrameOwner, keyof PageOwner> = {
    load: (request) => site.load(Request.parse(request)),
    fetch: (id, request) => channels.fetch(id, SiteRequest.parse(request)),
    openSocket: (id, target, protocols) =>
      channels.openSocket(id, Target.parse(target), z.array(z.string()).parse(protocols)),
    read: (id) => channels.read(id),
    cancel: (id) => channels.cancel(id),
    send: (id, data) => channels.socket(id)?.send(Message.parse(data)),
    closeSocket: (id, code, reason) => channels.socket(id)?.close(...Closing.parse([code, reason])),
    navigate: (request, how) => events.navigate(Request.parse(request), Move.parse(how)),
    go: (steps) => events.go(z.int().parse(steps)),
    store(name, entries) {
      site.storage[z.enum(['localStorage', 'sessionStorage']).parse(name)] = Pairs.parse(entries);
    },
    setCookie: (cookie) => setCookie(site.cookies, z.string().parse(cookie)),
  };
  const link = new PageLink<FrameApi>(port1, events, owner);

  function fill(host: Document): void {
    const inner = host.createElement('iframe');
    const visit: Visit = { page, port: site.port, storage: site.storage, cookies: [...site.cookies], driven };
    inner.title = 'Previewed page';
    inner.sandbox.add('allow-scripts', 'allow-forms', 'allow-modals');
    inner.srcdoc = `<script src="data:text/javascript;charset=utf-8,${encodeURIComponent(SCRIPT)}"></script>`;
    const start = (): void => {
      inner.contentWindow?.postMessage(visit, '*', [port2]);
      if (driven) link.watchForHang();
    };
    inner.addEventListener('load', start, { once: true });
    host.addEventListener('securitypolicyviolation', () => {
      events.failed(
        'The page tried to load another in a way that the preview cannot follow, so it was ended.',
      );
    });
    host.body.append(inner);
  }

  const outer = document.createElement('iframe');
  outer.title = 'Preview';
  outer.src = holderUrl;
  outer.addEventListener('load', () => {
    const host = outer.contentDocument;
    // A host that answers every path with the app, or an error page, would not carry the policy.
    if (host?.querySelector('meta[content*="frame-src \'none\'"]')) fill(host);
    else events.failed("Tabwright's preview.html did not load, so nothing is shown. Check your connection.");
  });
  parent.append(outer);

  return {
    page: link.peer,
    traversed: link.tell.traversed,
    live: () => channels.live,
    close() {
      link.close();
      channels.cancelAll();
      outer.remove();
    },
  };
}
