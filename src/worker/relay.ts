/** Sends this realm's outside requests through the command line's process, where CORS does not apply. */
export function relayFetch(relay: string): void {
  const direct = globalThis.fetch;
  globalThis.fetch = async (input, init) => {
    const request = new Request(input, init);
    const { url, method, headers, signal } = request;
    if (!url.startsWith('http') || new URL(url).origin === location.origin) return direct(request);
    const body = method === 'GET' || method === 'HEAD' ? undefined : await request.arrayBuffer();
    return direct(relay + encodeURIComponent(url), { method, headers, signal, body });
  };
}
