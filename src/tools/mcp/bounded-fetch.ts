import type { FetchLike } from '@modelcontextprotocol/client';
import { counting } from '../../../common/read-bytes';
import { formatBytes } from '../../../common/words';

const MAX_ANSWER = 8 * 2 ** 20;

/** A `fetch` that cuts off a huge answer. The client takes a cut stream for one to wait on, hence the signal. */
export function boundedFetch(): { fetch: FetchLike; flooded: AbortSignal } {
  const flood = new AbortController();
  function checkSize(bytes: number): void {
    if (bytes <= MAX_ANSWER) return;
    flood.abort(new Error(`It sent more than ${formatBytes(MAX_ANSWER)}. Ask it for less at a time.`));
    throw flood.signal.reason;
  }
  return {
    flooded: flood.signal,
    async fetch(url, init) {
      const response = await fetch(url, init);
      // Browsers give even a 204 a body, which a copy may not have. A copied redirect would lose its address.
      if (!response.body || /^(20[45]|3)/.test(String(response.status))) return response;
      return new Response(counting(response.body, checkSize), response);
    },
  };
}
