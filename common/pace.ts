const SLICE_MS = 30;

let lastBreak = 0;

/** Await this inside a long loop, and the page keeps painting and taking input. */
export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() - lastBreak < SLICE_MS) return;
  // Not a timer: a hidden tab gets only one of those a second.
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
  lastBreak = performance.now();
}

/** `Promise.all` over a long list, with only so many files open at a time. */
export async function mapFew<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
  atOnce = 32,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
  return results;
}
