import { connect } from '../../common/rpc';
import { connectSandbox } from '../sandbox/remote';
import { isStoreError } from '../store/errors';
import { openStore } from '../store/open';
import type { Store } from '../store/store';
import { hostSession } from './host-session';
import { modelSource } from './models';
import { lifeLock, type PageCalls, type Start, type WorkerCalls } from './protocol';
import { relayFetch } from './relay';
import { storageProblem } from './session';

addEventListener('message', ({ data }: MessageEvent<Start>) => start(data), { once: true });

function start({ id, token, port, storePort, relay }: Start): void {
  if (relay) relayFetch(relay);

  // The page's calls wait until the session is open.
  const opened = storePort ? Promise.resolve(connect<Store>(storePort).peer) : openStore();
  const hosted: Promise<WorkerCalls> = opened.then((store) =>
    hostSession({
      id,
      token,
      page,
      store,
      modelFor: modelSource(page),
      bootSandbox: async (choice) => connectSandbox(await page.bootSandbox(choice)),
      post: tell.update,
    }),
  );
  const { peer: page, tell } = connect<PageCalls>(port, hosted);
  hosted.catch((error: unknown) => {
    // The session may have been deleted while this script loaded.
    if (!isStoreError(error)) return reportError(error);
    const sandbox = { status: 'failed', message: 'Its session could not be opened.' } as const;
    tell.update({ position: 0, entries: [], live: { problem: storageProblem(error), sandbox } });
  });

  // The browser frees this lock however the worker dies, and so the page learns of it.
  const hold = (): Promise<never> => page.holdsLock().then(() => new Promise(() => {}));
  navigator.locks?.request(lifeLock(token), hold).catch(() => {});
}
