/** The first visit's own downloads go first: on a slow network the two would compete. */
const REGISTER_DELAY_MS = 4_000;
const TAKE_OVER_MS = 500;

/**
 * Moves to a version that was downloaded earlier, if this is the only tab. Call it before the app starts:
 * that is the one moment at which a reload can interrupt nothing.
 */
export async function applyWaitingUpdate(): Promise<void> {
  const container = serviceWorkers();
  const waiting =
    container?.controller && (await container.getRegistration().catch(() => undefined))?.waiting;
  if (!waiting) return;
  const tookOver = new Promise<boolean>((resolve) => {
    container.addEventListener('controllerchange', () => resolve(true), { once: true });
    setTimeout(resolve, TAKE_OVER_MS, false);
  });
  waiting.postMessage('take over');
  if (await tookOver) location.reload();
  // Too slow, and it may yet take this version's files away. Better a reload now than in the middle of a run.
  else container.addEventListener('controllerchange', () => location.reload(), { once: true });
}

/** Keeps the site for offline use. An embed does not: its reader asked for one page. */
export function keepForOffline(onReady: (what: 'offline' | 'update') => void): void {
  const container = serviceWorkers();
  if (!container || window !== top) return;
  const register = async (): Promise<void> => {
    const what = container.controller ? 'update' : 'offline';
    const registration = await container.register('./sw.js');
    const watch = (worker = registration.installing): void =>
      worker?.addEventListener('statechange', () => worker.state === 'installed' && onReady(what));
    watch();
    registration.onupdatefound = () => watch();
  };
  // Offline, or where workers are blocked, the app simply goes without.
  setTimeout(() => register().catch(() => {}), REGISTER_DELAY_MS);
}

/** Absent on plain HTTP. Where storage is blocked, even asking throws. */
function serviceWorkers(): ServiceWorkerContainer | undefined {
  try {
    return navigator.serviceWorker;
  } catch {
    return undefined;
  }
}
