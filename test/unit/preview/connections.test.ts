import fc from 'fast-check';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect as dial } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { FrameParser } from '../../../runtime/kernel/websocket-wire';
import { Channels } from '../../../runtime/preview/channels';
import { get } from '../../../runtime/preview/protocol';
import { Site } from '../../../runtime/preview/site';

async function connect(port, onPacket) {
  const socket = dial(port, '127.0.0.1');
  await once(socket, 'connect');
  socket.on('data', (bytes) => onPacket(new Uint8Array(bytes))).on('close', () => onPacket('close'));
  socket.on('error', () => {});
  return { send: (packet) => (typeof packet === 'string' ? socket.destroy() : socket.write(packet)) };
}

async function serve(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address();
  return { server, port, channels: new Channels(new Site(undefined, port, connect)) };
}

const text = (bytes) => Buffer.from(bytes).toString();

function serverFrame(opcode, payload, final = true) {
  const { length } = payload;
  const head = Buffer.alloc(length < 126 ? 2 : length < 65_536 ? 4 : 10);
  head.set([(final ? 0x80 : 0) | opcode, { 2: length, 4: 126, 10: 127 }[head.length]]);
  if (head.length > 2) head.writeUIntBE(length, Math.max(2, head.length - 4), Math.min(4, head.length - 2));
  return Buffer.concat([head, Buffer.from(payload)]);
}

test('a body arrives as it is written, and the server learns when the page has gone', async () => {
  let response;
  const { channels } = await serve((_, given) => {
    response = given.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write('one');
  });
  expect((await channels.fetch(1, get('/'))).status).toBe(200);
  expect([text(await channels.read(1)), channels.live]).toEqual(['one', true]);
  response.write('two');
  expect(text(await channels.read(1))).toBe('two');
  channels.cancelAll();
  await once(response, 'close');
});

test('a body that is cut short is an error, not a short body', async () => {
  let response;
  const { channels } = await serve((_, given) => (response = given).write('half'));
  await channels.fetch(1, get('/'));
  await channels.read(1);
  response.destroy();
  await expect(channels.read(1)).rejects.toThrow('closed the connection');
});

test("a page reaches another of the sandbox's ports, with its cookies and through a redirect", async () => {
  const api = await serve(({ url, method, headers }, response) => {
    if (url === '/old') return response.writeHead(307, { location: '/new', 'set-cookie': 'a=1' }).end();
    response.end(`${method} ${url} ${headers.cookie} ${headers.origin}`);
  });
  const { channels, port } = await serve();
  const head = await channels.fetch(1, { method: 'POST', path: '/old', headers: [], port: api.port });
  expect(head).toMatchObject({ path: '/new', port: api.port, cookies: [['a', '1']] });
  expect(text(await channels.read(1))).toBe(`POST /new a=1 http://localhost:${port}`);
  expect(await channels.read(1)).toBeUndefined();
});

test('a WebSocket gets a message sent with the handshake, answers a ping, and closes with a code', async () => {
  const { server, channels } = await serve();
  const opening = channels.openSocket(1, { path: '/live?a=1' }, ['chat', 'other']);
  const [{ url, headers }, socket] = await once(server, 'upgrade');
  expect([url, headers['sec-websocket-protocol']]).toEqual(['/live?a=1', 'chat, other']);
  const head = `HTTP/1.1 101 OK\r\nSec-WebSocket-Protocol: chat\r\n\r\n`;
  socket.write(Buffer.concat([Buffer.from(head), serverFrame(1, Buffer.from('café')), serverFrame(9, [7])]));
  expect([await opening, await channels.read(1)]).toEqual(['chat', { data: 'café' }]);
  expect([...(await once(socket, 'data'))[0]]).toEqual([0x8a, 0x81, 0, 0, 0, 0, 7]);
  socket.end(serverFrame(8, [0x0f, 0xa0, ...Buffer.from('bye')]));
  expect(await channels.read(1)).toEqual({ code: 4000, reason: 'bye' });
});

test('a server that has no WebSocket there is an error with its status', async () => {
  const { channels } = await serve((_, response) => response.writeHead(404).end());
  await expect(channels.openSocket(1, { path: '/' }, [])).rejects.toThrow('status 404');
});

test('messages come out whole, however they are fragmented and the bytes are cut', () => {
  const part = fc.constantFrom(0, 1, 125, 126, 65_535, 65_536).map((size) => Buffer.alloc(size, size % 251));
  const messages = fc.array(fc.array(part, { minLength: 1, maxLength: 3 }), { maxLength: 3 });
  const cuts = fc.array(fc.constantFrom(1, 2, 3, 130, 70_000));
  const property = fc.property(messages, cuts, (sent, sizes) => {
    const frames = sent.flatMap((parts) =>
      parts.map((bytes, at) => serverFrame(at === 0 ? 2 : 0, bytes, at === parts.length - 1)),
    );
    const received = [];
    const parser = new FrameParser((_, payload) => received.push(text(payload)));
    let rest = Buffer.concat(frames);
    for (const size of [...sizes, Infinity]) {
      parser.push(rest.subarray(0, size));
      rest = rest.subarray(size);
    }
    expect(received).toEqual(sent.map((parts) => text(Buffer.concat(parts))));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
