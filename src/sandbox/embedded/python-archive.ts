import { python } from 'virtual:embedded-scripts';
import { concat } from '../../../common/bytes.ts';
import { download } from '../download.ts';

/** Downloads Python for the frame, which can fetch nothing. */
export async function downloadPython(): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  const report = (loaded: number): void => download.set({ name: 'Python', loaded, total: python.bytes });
  try {
    report(0);
    const response = await fetch(python.url);
    if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
    const reader = response.body.getReader();
    let loaded = 0;
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      report((loaded += part.value.length));
    }
    // A network's sign-in page, for one.
    if (loaded !== python.bytes) throw new Error('another file came in its place');
    keepForOffline();
    return concat(parts);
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
