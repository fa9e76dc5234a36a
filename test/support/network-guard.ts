import { createServer } from 'node:http';

/**
 * A proxy that refuses and records all it gets; the browser sends it everything but loopback.
 * Request interception would also answer CORS preflights itself, and so hide real faults.
 */
export async function startNetworkGuard() {
  const seen = new Set();
  const expected = new Set();
  const refuse = (host, socket) => {
    seen.add(host?.replace(/:\d+$/, ''));
    socket.on('error', () => {}).destroy();
  };
  const server = createServer((request) => refuse(request.headers.host, request.socket));
  server.on('connect', (request, socket) => refuse(request.url, socket));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    proxy: { server: `http://127.0.0.1:${server.address().port}`, bypass: 'localhost,127.0.0.1,[::1]' },
    /** The request is still refused; it only no longer fails the test. */
    expectRefused: (host) => expected.add(host),
    refused: () => [...seen],
    unexpected: () => [...seen].filter((host) => !expected.has(host)),
    close: () => server.close(),
  };
}
