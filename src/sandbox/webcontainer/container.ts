import { configureAPIKey, WebContainer } from '@webcontainer/api';
import { within } from '../within';

const BOOT_LIMIT_MS = 20_000;
const PROBE_AFTER_MS = 1_000;
const KEY_FIX =
  'Check that the key is enabled and allows this site, or remove it in Settings. Then reload the page.';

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
    return await within(BOOT_LIMIT_MS, Promise.race([boot, frameFailure(done.signal)]), () => {
      throw new Error(
        `WebContainer did not start within ${BOOT_LIMIT_MS / 1000} seconds. ` +
          (key
            ? `That is also how it rejects a key. ${KEY_FIX}`
            : 'A slow network or a cookie blocker can cause this; reload the page to try again.'),
      );
    });
  } finally {
    waiting = false;
    done.abort();
  }
}

/** The client never notices that its frame failed to load. Asking for the same address saves the long wait. */
async function frameFailure(signal: AbortSignal): Promise<never> {
  await new Promise((resolve) => setTimeout(resolve, PROBE_AFTER_MS));
  const frame = document.querySelector<HTMLIFrameElement>('body > iframe[src*="/headless?"]');
  const loads = (address: URL): Promise<boolean> =>
    fetch(address, { mode: 'no-cors', signal }).then(
      () => true,
      () => false,
    );
  const url = frame && new URL(frame.src);
  if (!url || (await loads(url))) return new Promise(() => {});

  // A rejected key gets a 404, which an isolated page cannot tell from no answer. So it asks again without.
  const hasKey = url.searchParams.has('client_id');
  url.searchParams.delete('client_id');
  if (hasKey && (await loads(url)))
    throw new Error(`WebContainer's host, ${url.host}, rejected the key. ${KEY_FIX}`);
  throw new Error(
    `WebContainer's host, ${url.host}, could not be reached${hasKey ? ', or rejected the key' : ''}. Reload the page to try again.`,
  );
}
