export type Queue = <Result>(work: () => Result | Promise<Result>) => Promise<Result>;

/** Runs each piece of work once the one before it has ended, however that went. */
export function createQueue(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const done = last.then(work);
    last = done.catch(() => {});
    return done;
  };
}

/** Runs `work` once for a whole burst of calls, `delay` ms after the first. Calls during a run share the next. */
export function coalesced(work: () => unknown, delay = 0): () => Promise<void> {
  const inTurn = createQueue();
  let next: Promise<void> | undefined;
  return () =>
    (next ??= inTurn(async () => {
      if (delay > 0) await new Promise((resolve) => setTimeout(resolve, delay));
      next = undefined;
      await work();
    }));
}
