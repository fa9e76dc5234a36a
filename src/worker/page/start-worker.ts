import { bootSandbox } from '../../sandbox/boot';
import { connect, type Calls } from '../../../common/rpc';
import { shareSandbox } from '../../sandbox/remote';
import type { FileChange, Sandbox } from '../../sandbox/sandbox';
import { findEndpoint, keyFor } from '../../store/settings/endpoints';
import type { OpenStore } from '../../store/open';
import { loadPreferences, packageServers, type PackageServers } from '../../store/settings/preferences';
import { loadPrices } from '../../store/settings/prices';
import {
  lifeLock,
  type Connection,
  type PageCalls,
  type Start,
  type Update,
  type WorkerCalls,
} from '../protocol';
import { takeWorker } from './head-start';

export interface SessionOptions {
  /** Used in place of the saved endpoints. */
  endpoint?: Connection;
  servers?: Partial<PackageServers>;
  /** Added to the environment of the agent's commands. */
  env?: Record<string, string>;
  /** Where to send the worker's requests, for a front end that forwards them itself. */
  relay?: string;
  /** Gives the user's edits from outside the page. Asked before each turn. */
  beforeTurn?(): Promise<FileChange[]>;
}

export interface WorkerEvents {
  onUpdate(update: Update): void;
  onBootStage(stage: string): void;
  onUnstoppable(): void;
  onCrash(message: string): void;
}

export interface RunningWorker {
  calls: Calls<WorkerCalls>;
  /** The page's own handle on the sandbox, for the terminal and the preview. */
  sandbox(): Promise<Sandbox>;
  end(): void;
}

/** Long enough to download the worker's script on a poor connection. */
const START_LIMIT_MS = 60_000;

/** Starts a harness worker for a session, and serves it what only a page can get. */
export function startWorker(
  session: { id: string; token: string; store: OpenStore },
  options: SessionOptions,
  events: WorkerEvents,
): RunningWorker {
  const { id, token, store } = session;
  const ended = new AbortController();
  const crash = (message: string): void => void (ended.signal.aborted || events.onCrash(message));
  let booted: Promise<Sandbox> | undefined;
  const dispose = async (): Promise<void> => booted?.then((sandbox) => sandbox.dispose()).catch(() => {});

  // Its lock tells of a worker's death, so one that dies before it has the lock would be waited for for ever.
  const late = navigator.locks && setTimeout(crash, START_LIMIT_MS, 'It did not start.');

  const page: PageCalls = {
    update: events.onUpdate,
    holdsLock() {
      clearTimeout(late);
      const died = (): void => crash('It ended without a word.');
      navigator.locks.request(lifeLock(token), { signal: ended.signal }, died).catch(() => {});
    },
    async bootSandbox(choice) {
      const webContainerKey = loadPreferences().webContainerKey || undefined;
      booted = dispose().then(() =>
        bootSandbox(choice, {
          onProgress: events.onBootStage,
          onUnstoppable: events.onUnstoppable,
          webContainerKey,
        }),
      );
      return shareSandbox(await booted);
    },
    connectionFor: (choice) => options.endpoint ?? savedConnection(choice),
    preferences: () => ({
      servers: packageServers(options.servers),
      env: options.env,
      prices: loadPrices(),
    }),
    outsideEdits: async () => (await options.beforeTurn?.()) ?? [],
  };

  const worker = takeWorker();
  worker.onerror = (event) => crash(event.message || 'Its script did not load.');
  const channel = new MessageChannel();
  const connection = connect<WorkerCalls>(channel.port1, page);
  const storePort = store.persistent ? undefined : lend(store);
  const start: Start = { id, token, port: channel.port2, storePort, relay: options.relay };
  worker.postMessage(start, storePort ? [start.port, storePort] : [start.port]);

  return {
    calls: connection.peer,
    sandbox: () => booted ?? Promise.reject(new Error('The sandbox has not started yet.')),
    end() {
      ended.abort();
      clearTimeout(late);
      worker.terminate();
      connection.close(new Error('The session was closed or restarted.'));
      // A boot that hangs must not hold up the page. Its sandbox is disposed of when it arrives.
      void dispose();
    },
  };
}

export function savedConnection(choice: { endpoint: string; name: string }): Connection {
  const saved = findEndpoint(choice.endpoint);
  if (!saved)
    throw new Error(
      `The endpoint for ${choice.name} is not saved in this browser. Choose a model, then retry.`,
    );
  return { endpoint: { ...saved, model: choice.name }, key: keyFor(saved) };
}

function lend(store: OpenStore): MessagePort {
  const { port1, port2 } = new MessageChannel();
  connect(port1, store);
  return port2;
}
