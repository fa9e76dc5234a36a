import { configureAPIKey, WebContainer } from '@webcontainer/api';
import { within } from '../within';

const BOOT_LIMIT_MS = 20_000;
const PROBE_AFTER_MS = 1_000;

// The client allows one container a page, and cannot abort a boot. So these belong to the page too.
let booting: Promise<WebContainer> | undefined;
let waiting = false;
let first: { key: string | undefined } | undefined;

/** A fresh container. The last one must have been torn down. */
export async function startContainer(key: string | undefined): Promise<WebContainer> {
  if (!first && key) configureAPIKey(key);
  first ??= { key };
  if (key !== first.key)
    throw new Error('WebContainer takes its key once. Reload the page to use the new one.');

  // A boot that is still pending blocks every later one, so a retry waits for the same boot.
  const boot = (booting ??= WebContainer.boot({ coep: 'require-corp', workdirName: 'tabwright' }).then(
    (container) => {
      booting = undefined;
      if (!waiting) container.teardown();
      return container;
    },
    (error: Error) => {
      booting = undefined;
      throw new Error(`WebContainer refused to start: ${error.message}`, { cause: error });
    },
  ));
  const done = new AbortController();
  waiting = true;
  try {
    return await within(BOOT_LIMIT_MS, Promise.race([boot, hostUnreachable(done.signal)]), () => {
      throw new Error(
        `WebContainer did not start within ${BOOT_LIMIT_MS / 1000} seconds. A slow network or a cookie blocker can cause this; reload the page to try again.`,
      );
    });
  } finally {
    waiting = false;
    done.abort();
  }
}

/** The client never notices that its frame failed to load. Asking for the same address saves the long wait. */
function hostUnreachable(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    setTimeout(() => {
      const frame = document.querySelector<HTMLIFrameElement>('body > iframe[src*="/headless?"]');
      if (!frame || signal.aborted) return;
      const { host } = new URL(frame.src);
      fetch(frame.src, { mode: 'no-cors', signal }).catch(() => {
        reject(
          new Error(`WebContainer's host, ${host}, could not be reached. Reload the page to try again.`),
        );
      });
    }, PROBE_AFTER_MS);
  });
}
