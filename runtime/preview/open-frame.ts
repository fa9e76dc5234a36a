import bundle from 'virtual:preview-frame';
import * as z from 'zod';
import { connect } from '../../common/rpc';
import { Channels } from './channels';
import { setCookie } from './cookies';
import type { FrameApi, FrameOwner, Loaded, Visit } from './protocol';
import type { Site } from './site';

// The frame runs the project's code, so nothing that it sends is taken on trust.
const Path = z.string().startsWith('/').max(8_192);
const Pairs = z.array(z.tuple([z.string(), z.string()]));
const Request = z.object({
  method: z.string().regex(/^[A-Z]+$/),
  path: Path,
  headers: Pairs,
  body: z.instanceof(Uint8Array).optional(),
});
const Target = z.object({ path: Path, port: z.int().min(0).max(65_535).optional() });
const SiteRequest = Request.extend(Target.shape);
const Move = z.enum(['push', 'replace']);
const Message = z.union([z.string(), z.instanceof(Uint8Array)]);
const Closing = z.tuple([z.int().min(1000).max(4999).optional(), z.string().max(123).optional()]);

export type FrameEvents = Pick<FrameOwner, 'navigate' | 'moved' | 'go' | 'report'>;

/** One page on show. */
export interface Frame extends FrameApi {
  /** Whether it has a WebSocket or an event stream open. */
  live(): boolean;
  close(): void;
}

/**
 * Shows one page in `parent`.
 *
 * There are two frames. The outer is preview.html, whose policy allows no request and no navigation. The
 * inner inherits that policy, and is sandboxed to an origin of its own, away from our storage and keys.
 */
export function openFrame(parent: HTMLElement, site: Site, page: Loaded, events: FrameEvents): Frame {
  const channels = new Channels(site);
  const { port1, port2 } = new MessageChannel();
  const owner: FrameOwner = {
    load: (request) => site.load(Request.parse(request)),
    fetch: (id, request) => channels.fetch(id, SiteRequest.parse(request)),
    openSocket: (id, target, protocols) =>
      channels.openSocket(id, Target.parse(target), z.array(z.string()).parse(protocols)),
    read: (id) => channels.read(id),
    cancel: (id) => channels.cancel(id),
    send: (id, data) => channels.socket(id)?.send(Message.parse(data)),
    closeSocket: (id, code, reason) => channels.socket(id)?.close(...Closing.parse([code, reason])),
    navigate: (request, how) => events.navigate(Request.parse(request), Move.parse(how)),
    moved: (path, how) => events.moved(Path.parse(path), Move.parse(how)),
    go: (steps) => events.go(z.int().parse(steps)),
    store(name, entries) {
      site.storage[z.enum(['localStorage', 'sessionStorage']).parse(name)] = Pairs.parse(entries);
    },
    setCookie: (cookie) => setCookie(site.cookies, z.string().parse(cookie)),
    report: (problem) => events.report(z.string().parse(problem).slice(0, 500)),
  };
  const link = connect<FrameApi>(port1, owner);

  function fill(host: Document): void {
    const inner = host.createElement('iframe');
    const visit: Visit = { page, port: site.port, storage: site.storage, cookies: [...site.cookies] };
    inner.title = 'Previewed page';
    inner.sandbox.add('allow-scripts', 'allow-forms', 'allow-modals');
    inner.srcdoc = `<script src="data:text/javascript;charset=utf-8,${encodeURIComponent(bundle['main.js'])}"></script>`;
    inner.addEventListener('load', () => inner.contentWindow?.postMessage(visit, '*', [port2]), {
      once: true,
    });
    host.addEventListener('securitypolicyviolation', () => {
      events.report(
        'The page tried to load another in a way that the preview cannot follow. Reload to go back.',
      );
    });
    host.body.append(inner);
  }

  const outer = document.createElement('iframe');
  outer.title = 'Preview';
  outer.src = 'preview.html';
  outer.addEventListener('load', () => {
    const host = outer.contentDocument;
    // A host that answers every path with the app, or an error page, would not carry the policy.
    if (host?.querySelector('meta[content*="frame-src \'none\'"]')) fill(host);
    else events.report("Tabwright's preview.html did not load, so nothing is shown. Check your connection.");
  });
  parent.append(outer);

  return {
    traversed: link.tell.traversed,
    live: () => channels.live,
    close() {
      link.close(new Error('The preview was closed.'));
      channels.cancelAll();
      outer.remove();
    },
  };
}

/** Shows a server that has an address and an origin of its own, as on WebContainer. We cannot see into it. */
export function openUrlFrame(parent: HTMLElement, url: string): Frame {
  const frame = document.createElement('iframe');
  frame.sandbox.add('allow-scripts', 'allow-same-origin', 'allow-forms', 'allow-modals');
  parent.append(Object.assign(frame, { title: 'Preview', allow: 'cross-origin-isolated', src: url }));
  return { traversed() {}, live: () => true, close: () => frame.remove() };
}
