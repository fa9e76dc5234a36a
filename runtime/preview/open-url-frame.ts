import { PageLink, type Frame, type FrameEvents } from './page-link';
import { DRIVEN_FRAME, PAGE_HELLO, type PageApi } from './protocol';

/** A page's message may arrive a little after its frame has loaded. */
const HELLO_GRACE_MS = 2_000;
const OUT_OF_REACH =
  'That is not an HTML page of this server, or its security policy keeps the browser tool out. Use curl.';

/**
 * Shows a server that has an address and an origin of its own, as on WebContainer. That runtime puts
 * frame/hosted.ts into each HTML page, which then hands us a port.
 */
export function openUrlFrame(parent: HTMLElement, url: URL, events: FrameEvents, driven: boolean): Frame {
  const frame = document.createElement('iframe');
  let path = url.href.slice(url.origin.length);
  let link: PageLink<PageApi> | undefined;
  let silence: ReturnType<typeof setTimeout> | undefined;

  const moved: FrameEvents['moved'] = (next, how) => {
    events.moved(next, next === path ? 'replace' : how);
    path = next;
  };
  function onHello({ source, origin, data, ports: [port] }: MessageEvent): void {
    if (source !== frame.contentWindow || origin !== url.origin || data !== PAGE_HELLO || !port) return;
    clearTimeout(silence);
    link?.close();
    link = new PageLink(port, { ...events, moved });
    if (driven) link.watchForHang();
  }
  addEventListener('message', onHello);

  let loaded: typeof link;
  frame.addEventListener('load', () => {
    clearTimeout(silence);
    if (driven && link === loaded) silence = setTimeout(() => events.failed(OUT_OF_REACH), HELLO_GRACE_MS);
    loaded = link;
  });

  frame.sandbox.add('allow-scripts', 'allow-same-origin', 'allow-forms', 'allow-modals');
  const name = driven ? DRIVEN_FRAME : '';
  parent.append(Object.assign(frame, { title: 'Preview', name, allow: 'cross-origin-isolated', src: url }));

  return {
    get page() {
      return link?.peer;
    },
    traversed: (_steps, next) => void (frame.src = url.origin + (path = next)),
    live: () => true,
    close() {
      clearTimeout(silence);
      removeEventListener('message', onHello);
      link?.close();
      frame.remove();
    },
  };
}
