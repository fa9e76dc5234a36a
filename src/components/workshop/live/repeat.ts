export interface Repeating {
  /** Does it now, or as soon as the turn under way has ended. */
  now(): void;
  stop(): void;
}

/** Does a task again and again, never twice at once, and at once when the network or the tab comes back. */
export function repeat(task: () => Promise<unknown>, pauseMs: number): Repeating {
  const stopped = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let busy = false;
  let wanted = false;

  function now(): void {
    clearTimeout(timer);
    wanted = busy;
    if (busy || stopped.signal.aborted) return;
    busy = true;
    void task().finally(() => {
      busy = false;
      timer = setTimeout(now, wanted ? 0 : pauseMs);
    });
  }

  addEventListener('online', now, { signal: stopped.signal });
  document.addEventListener('visibilitychange', now, { signal: stopped.signal });
  timer = setTimeout(now);
  return { now, stop: () => stopped.abort() };
}
