import type { FetchLike } from '@modelcontextprotocol/client';
import { formatBytes } from '../../../common/words';

const MAX_ANSWER = 8 * 2 ** 20;

/** A `fetch` that cuts off a huge answer. The client takes a cut stream for one to wait on, hence the signal. */
export function boundedFetch(): { fetch: FetchLike; flooded: AbortSignal } {
  const flood = new AbortController();
  return {
    flooded: flood.signal,
    async fetch(url, init) {
      const response = await fetch(url, init);
      let size = 0;
      const counter = new TransformStream<Uint8Array, Uint8Array>({
        transform(bytes, controller) {
          if ((size += bytes.length) <= MAX_ANSWER) return controller.enqueue(bytes);
          flood.abort(new Error(`It sent more than ${formatBytes(MAX_ANSWER)}. Ask it for less at a time.`));
          controller.error(flood.signal.reason);
        },
      });
      // Browsers give even a 204 a body, which a copy may not have. A copied redirect would lose its address.
      if (!response.body || /^(20[45]|3)/.test(String(response.status))) return response;
      return new Response(response.body.pipeThrough(counter), response);
    },
  };
}
