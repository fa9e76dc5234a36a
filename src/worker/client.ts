import { coalesced } from '../../common/queue';
import type { AgentPage } from '../../runtime/preview/browser';
import { PageBrowser } from '../sandbox/browser';
import { openStore } from '../store/open';
import { watchSession } from '../store/watch';
import { INTENTS } from './protocol';
import type { Intents, Session, SessionState } from './session';
import { SessionView } from './page/session-view';
import type { SessionOptions } from './page/start-worker';
import { Writer } from './page/writer';

export type { SessionOptions };

/** Opens a stored session. It is shown at once; a worker starts when this tab becomes its one writer. */
export async function openSession(id: string, options: SessionOptions = {}): Promise<Session> {
  const store = await openStore();
  const view = await SessionView.open(store, id);
  const writer = new Writer(store, view, options);

  const reread = async (): Promise<void> => {
    if (view.value.role === 'follower') await view.catchUp();
    await view.rereadRecord();
  };
  const unwatch = watchSession(id, coalesced(reread, 100));

  const intents = Object.fromEntries(
    INTENTS.map((name) => [
      name,
      async (...args: unknown[]) => Reflect.apply((await writer.worker()).calls[name], undefined, args),
    ]),
  ) as unknown as Intents;

  return {
    ...intents,
    get state() {
      return view.value;
    },
    subscribe: (listener) => view.subscribe(listener),
    readBlob: async (hash) => (await store.readBlobs([hash]))[0],
    async rename(title) {
      await store.renameSession(id, title);
      await view.rereadRecord();
    },
    async openTerminal(terminal) {
      const worker = await writer.worker();
      await sandboxReady(view);
      const { fetchPackage, terminalJobs: jobs } = worker.calls;
      return (await worker.sandbox()).openTerminal({ ...terminal, fetchPackage, jobs });
    },
    requestPort: async (port, request) =>
      (await (await writer.worker()).sandbox()).ports.request(port, request),
    async connectPort(port, onPacket) {
      const { ports } = await (await writer.worker()).sandbox();
      if (!ports.connect) throw new Error(`Port ${port} cannot be reached from this page.`);
      return ports.connect(port, onPacket);
    },
    watchAgentPage: (listener) => watchAgentPage(view, writer, listener),
    restart: () => writer.restart(),
    async close() {
      unwatch();
      await writer.close();
    },
  };
}

/** Each new sandbox has a browser of its own. */
function watchAgentPage(
  view: SessionView,
  writer: Writer,
  listener: (page: AgentPage | undefined) => void,
): () => void {
  let watched: SessionState['sandbox'] | undefined;
  let unwatch: (() => void) | undefined;
  async function watch(state: typeof watched): Promise<void> {
    const { browser } = await (await writer.worker()).sandbox();
    if (state !== watched || !(browser instanceof PageBrowser)) return;
    unwatch?.();
    unwatch = browser.watch(listener);
  }
  const unsubscribe = view.subscribe(({ sandbox }) => {
    if (sandbox !== watched && sandbox.status === 'ready') watch((watched = sandbox)).catch(() => {});
  });
  return () => {
    watched = undefined;
    unsubscribe();
    unwatch?.();
  };
}

function sandboxReady(view: SessionView): Promise<void> {
  let unsubscribe = (): void => {};
  return new Promise<void>((resolve, reject) => {
    unsubscribe = view.subscribe(({ sandbox }) => {
      if (sandbox.status === 'ready') resolve();
      if (sandbox.status === 'failed') reject(new Error(sandbox.message));
    });
  }).finally(() => unsubscribe());
}
