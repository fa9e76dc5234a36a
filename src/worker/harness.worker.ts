import { connect } from '../../common/rpc';
import { connectSandbox } from '../sandbox/remote';
import { openStore } from '../store/open';
import type { Store } from '../store/store';
import { hostSession } from './host-session';
import { modelSource } from './models';
import { lifeLock, WORKER_CALLS, type PageCalls, type Start, type WorkerCalls } from './protocol';
import { relayFetch } from './relay';

addEventListener('message', ({ data }: MessageEvent<Start>) => start(data), { once: true });

function start({ id, token, port, storePort, relay }: Start): void {
  if (relay) relayFetch(relay);

  // The port answers at once, and each call waits here until the session is open.
  const forward =
    (name: keyof WorkerCalls) =>
    async (...args: unknown[]) =>
      Reflect.apply((await hosted)[name], undefined, args);
  const { peer: page } = connect<PageCalls>(
    port,
    Object.fromEntries(WORKER_CALLS.map((name) => [name, forward(name)])),
  );

  const hosted = (async () =>
    hostSession({
      id,
      token,
      page,
      store: storePort ? connect<Store>(storePort).peer : await openStore(),
      modelFor: modelSource(page),
      bootSandbox: async (choice) => connectSandbox(await page.bootSandbox(choice)),
      post: (update) => void page.update(update),
    }))();
  hosted.catch(reportError);

  // The browser frees this lock however the worker dies, and so the page learns of it.
  const hold = (): Promise<never> => page.holdsLock().then(() => new Promise(() => {}));
  navigator.locks?.request(lifeLock(token), hold).catch(() => {});
}
