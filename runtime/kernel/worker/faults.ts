import type { Faults } from '../../programs/node/launch.ts';

/** Passes on what the browser reports: errors thrown from its own callbacks, and rejections that nobody handled. */
export function watchFaults(): Faults {
  const waiting = new Map<unknown, () => void>();
  const faults: Faults = {
    // The browser reports rejections in order, some time later. So once ours has come round, so have all before it.
    afterReports: (callback) => void waiting.set(Promise.reject(null), callback),
  };
  addEventListener('error', (event) => {
    event.preventDefault();
    faults.onError?.(event.error);
  });
  addEventListener('unhandledrejection', (event) => {
    event.preventDefault();
    const callback = waiting.get(event.promise);
    waiting.delete(event.promise);
    if (callback) callback();
    else faults.onRejection?.(event.reason, event.promise);
  });
  return faults;
}
