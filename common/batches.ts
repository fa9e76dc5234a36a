/** Small enough to be one message or one stored value, and large enough that there are few. */
const BATCH_BYTES = 4 * 2 ** 20;
const BATCH_ITEMS = 10_000;

/** Takes items only as each batch is asked for, so that a large project is never in memory at once. */
export function* inBatches<Item>(
  items: Iterable<Item>,
  bytesOf: (item: Item) => number,
  batchBytes = BATCH_BYTES,
): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    batch.push(item);
    bytes += bytesOf(item);
    if (bytes < batchBytes && batch.length < BATCH_ITEMS) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

export async function joinBatches<Item>(batches: AsyncIterable<Item[]>): Promise<Item[]> {
  const all: Item[][] = [];
  for await (const batch of batches) all.push(batch);
  return all.flat();
}
