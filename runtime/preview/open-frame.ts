import bundle from 'virtual:preview-frame';
import * as z from 'zod';
import { connect } from '../../common/rpc';
import { setCookie } from './cookies';
import type { FrameOwner, Loaded, Visit } from './protocol';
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

export type FrameEvents = Pick<FrameOwner, 'navigate' | 'moved' | 'back' | 'report'>;

/**
 * Shows one page in `parent`, until the function it returns is called.
 *
 * There are two frames. The outer is preview.html, whose policy allows no request and no navigation. The
 * inner inherits that policy, and is sandboxed to an origin of its own, away from our storage and keys.
 */
export function openFrame(parent: HTMLElement, site: Site, page: Loaded, events: FrameEvents): () => void {
  const { port1, port2 } = new MessageChannel();
  const owner: FrameOwner = {
    load: (request) => site.load(Request.parse(request)),
    navigate: (request) => events.navigate(Request.parse(request)),
    moved: (path, how) => events.moved(Path.parse(path), how === 'push' ? 'push' : 'replace'),
    back: () => events.back(),
    store(name, entries) {
      site.storage[z.enum(['localStorage', 'sessionStorage']).parse(name)] = Pairs.parse(entries);
    },
    setCookie: (cookie) => setCookie(site.cookies, z.string().parse(cookie)),
    report: (problem) => events.report(z.string().parse(problem).slice(0, 500)),
  };
  const link = connect(port1, owner);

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

  return () => {
    link.close(new Error('The preview was closed.'));
    outer.remove();
  };
}
