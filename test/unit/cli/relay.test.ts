import { createServer } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test, vi } from 'vitest';
import { relay } from '../../../src/cli/relay';

const servers = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

async function listen(handler) {
  const server = createServer(handler);
  servers.push(server);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  return { server, port, url: `http://127.0.0.1:${port}` };
}

async function through(target, init) {
  const { url } = await listen((request, response) => relay(new URL(target), request, response));
  return (await fetch(url, init)).json();
}

const startEcho = () =>
  listen(async (request, response) => {
    const echo = JSON.stringify({ url: request.url, body: await text(request), ...request.headers });
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(echo));
  });

const POST = {
  method: 'POST',
  body: 'hi',
  headers: { authorization: 'Bearer key', origin: 'http://localhost' },
};

test("a request keeps its key and body, and loses the browser's origin", async () => {
  const seen = await through(`${(await startEcho()).url}/v1?x=1`, POST);
  expect(seen).toMatchObject({ url: '/v1?x=1', body: 'hi', authorization: 'Bearer key' });
  expect(seen).not.toHaveProperty('origin');
});

test('a redirect is followed, but the key does not go to another origin', async () => {
  const echo = await startEcho();
  const mover = await listen((_, response) => response.writeHead(307, { location: echo.url }).end());
  const seen = await through(mover.url, POST);
  expect(seen.body).toBe('hi');
  expect(seen).not.toHaveProperty('authorization');
});

test("the environment's proxy is used for all but loopback", async () => {
  const [echo, proxy] = [await startEcho(), await listen()];
  const tunnels = [];
  proxy.server.on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(echo.port, '127.0.0.1')).pipe(socket);
  });
  for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, proxy.url);
  vi.stubEnv('no_proxy', '');
  await through(echo.url);
  expect(await through('http://model.invalid/v1')).toMatchObject({ host: 'model.invalid' });
  expect(tunnels).toEqual(['model.invalid:80']);
});
