import { concat } from './bytes.ts';

export async function readBytes(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}

/** Undefined past the limit. It counts while it reads, since a server may not tell the length, or lie. */
export async function readAtMost(
  { body, headers }: Response,
  limit: number,
): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const reader = body?.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  while (size <= limit && !(Number(headers.get('content-length')) > limit)) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return concat(chunks);
    chunks.push(chunk);
    size += chunk.length;
  }
  await reader?.cancel();
  return undefined;
}

/** The same bytes. `onCount` hears how many have come so far, and ends the stream if it throws. */
export function counting(body: ReadableStream<Uint8Array>, onCount: (bytes: number) => void): ReadableStream {
  let count = 0;
  const transform: TransformerTransformCallback<Uint8Array, Uint8Array> = (bytes, controller) => {
    onCount((count += bytes.length));
    controller.enqueue(bytes);
  };
  return body.pipeThrough(new TransformStream({ transform }));
}
