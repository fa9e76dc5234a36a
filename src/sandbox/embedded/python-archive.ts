import { python } from 'virtual:embedded-scripts';
import { counting } from '../../../common/read-bytes.ts';
import { download } from '../download.ts';

/** Downloads Python for the frame, which can fetch nothing. */
export async function downloadPython(): Promise<Uint8Array> {
  const report = (loaded: number): void => download.set({ name: 'Python', loaded, total: python.bytes });
  try {
    report(0);
    const response = await fetch(python.url);
    if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
    const bytes = new Uint8Array(await new Response(counting(response.body, report)).arrayBuffer());
    // A network's sign-in page, for one.
    if (bytes.length !== python.bytes) throw new Error('another file came in its place');
    keepForOffline();
    return bytes;
  } catch (cause) {
    throw new Error('Python could not be downloaded. Check the connection, and run the command again.', {
      cause,
    });
  } finally {
    download.set(undefined);
  }
}

/** The service worker keeps what passes through it. On a first visit it may not have started yet. */
function keepForOffline(): void {
  const { serviceWorker } = navigator as Partial<Navigator>;
  if (!serviceWorker || serviceWorker.controller) return;
  const script = performance
    .getEntriesByType('resource')
    .find(({ name }) => name.includes('/sandbox-python-'));
  const fetchAgain = (): void => {
    for (const url of [python.url, script?.name]) if (url) fetch(url).catch(() => {});
  };
  serviceWorker.addEventListener('controllerchange', fetchAgain, { once: true });
}
