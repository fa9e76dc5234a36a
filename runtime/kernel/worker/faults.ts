import type { Faults } from '../../programs/node/launch.ts';

interface WorkerFaults extends Faults {
  /** Where a syntax error from `eval` lies, which the browser tells only when it reports the error. */
  locate(error: unknown): { line: number; column: number };
}

/** Passes on what the browser reports: errors thrown from its own callbacks, and rejections that nobody handled. */
export function watchFaults(): WorkerFaults {
  const waiting = new Map<unknown, () => void>();
  const report = reportError.bind(globalThis);
  let located: ErrorEvent | 'wanted' | undefined;
  const faults: WorkerFaults = {
    locate(error) {
      located = 'wanted';
      report(error);
      const { lineno: line, colno: column } = located as unknown as ErrorEvent;
      return { line, column };
    },
    // The browser reports rejections in order, some time later. So once ours has come round, so have all before it.
    afterReports: (callback) => void waiting.set(Promise.reject(null), callback),
  };
  addEventListener('error', (event) => {
    event.preventDefault();
    if (located === 'wanted') located = event;
    else faults.onError?.(event.error);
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
