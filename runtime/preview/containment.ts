/** The page that holds each previewed page, and whose policies that one inherits. */
export const HOLDER_URL = 'preview.html';

const LEAK =
  'A page that is built to leak data can do so here, by WebRTC or by a navigation, because the ' +
  'Connection-Allowlist header is not in force. That takes Chrome or Edge 152 or later, and a host or ' +
  'service worker that sends the header.';

/**
 * Why a previewed page could reach the network, or undefined if it cannot. No API tells whether the header is in
 * force, so it is tried: the holder must fail to fetch its own address, where this page succeeds.
 */
export async function previewLeak(holderUrl = HOLDER_URL): Promise<string | undefined> {
  const frame = Object.assign(document.createElement('iframe'), { hidden: true, src: `${holderUrl}#probe` });
  const refused = new Promise((resolve) => (frame.onload = resolve)).then(() =>
    Reflect.get(frame.contentWindow ?? {}, 'refused'),
  );
  document.body.append(frame);
  const results = await Promise.all([refused, fetch(holderUrl).then(({ ok }) => ok)]).catch(() => [false]);
  frame.remove();
  return results.every((result) => result === true) ? undefined : LEAK;
}

/** Calls back with `previewLeak`, and again when a service worker takes over, which brings the header. */
export function watchPreviewLeak(listener: (leak: string | undefined) => void): () => void {
  const stopped = new AbortController();
  const { signal } = stopped;
  let latest: Promise<unknown> = Promise.resolve();
  const probe = (): void =>
    void (latest = latest.then(() => previewLeak()).then((leak) => signal.aborted || listener(leak)));
  probe();
  try {
    navigator.serviceWorker.addEventListener('controllerchange', probe, { signal });
  } catch {
    // There is none on plain HTTP, or where storage is blocked.
  }
  return () => stopped.abort();
}
