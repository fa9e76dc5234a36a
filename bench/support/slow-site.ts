import { execFileSync } from 'node:child_process';
import { createHash, createPublicKey } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createSecureServer } from 'node:http2';
import { connect, createServer as createTcpServer } from 'node:net';
import { extname, join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ISOLATION_HEADERS, MEDIA_TYPES } from '../../src/cli/static-server';

export const ROUND_TRIP_MS = 60;
export const BYTES_PER_MS = 9e6 / 8 / 1000;

const PEM = execFileSync(
  'openssl',
  'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 1 -keyout - -out -'.split(' '),
  { stdio: ['ignore', 'pipe', 'ignore'] },
);
const keyHash = createHash('sha256').update(createPublicKey(PEM).export({ type: 'spki', format: 'der' }));
/** Trusts this one key. A browser that merely ignores a bad certificate caches nothing. */
export const TRUST_FLAG = `--ignore-certificate-errors-spki-list=${keyHash.digest('base64')}`;

/** Serves gzipped files behind a slow link. Each has a port of its own, so the browser has never seen it. */
export async function slowSite(protocol: 'HTTP/2' | 'HTTP/1.1', files: Map<string, Buffer>) {
  const served = [];
  function answer({ url }, response) {
    const path = url === '/' ? 'index.html' : url.slice(1);
    const body = files.get(path);
    served.push({ path, bytes: body?.length ?? 0, at: Date.now() });
    response.writeHead(body ? 200 : 404, {
      ...ISOLATION_HEADERS,
      ...(body && { 'content-type': MEDIA_TYPES[extname(path)] ?? 'text/plain', 'content-encoding': 'gzip' }),
      'cache-control': path.startsWith('assets/') ? 'max-age=31536000, immutable' : 'no-cache',
    });
    response.end(body);
  }
  const isSecure = protocol === 'HTTP/2';
  const origin = await listening(
    isSecure ? createSecureServer({ key: PEM, cert: PEM }, answer) : createServer(answer),
  );
  const link = await listening(slowLinkTo(origin.address().port));
  return {
    url: `${isSecure ? 'https' : 'http'}://localhost:${link.address().port}/`,
    served,
    /** Before the first request can go out. */
    handshakes: isSecure ? 2 : 1,
    close: () => [origin, link].forEach((server) => server.close()),
  };
}

export function gzippedFolder(root) {
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile() && !item.name.endsWith('.wasm'))
    .map((item) => join(item.parentPath, item.name));
  return new Map(paths.map((path) => [relative(root, path), gzipSync(readFileSync(path))]));
}

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/** All connections share the bandwidth, and each first waits a round trip, as for TCP's handshake. */
function slowLinkTo(port) {
  const [up, down] = [wire(), wire()];
  return createTcpServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const socket of [near, far])
      socket.on('error', () => {}).on('close', () => [near, far].map((end) => end.destroy()));
    far.on('data', (bytes) => down(near, bytes));
    setTimeout(() => near.on('data', (bytes) => up(far, bytes)), ROUND_TRIP_MS);
  });
}

/** One direction of the link. It sends a packet for each connection in turn. */
function wire() {
  const PACKET = 1460;
  const queues = new Map();
  const inFlight = [];
  let [freeAt, timer] = [0, undefined];

  function tick() {
    const now = performance.now();
    for (const [socket, waiting] of queues) {
      if (freeAt > now) break;
      const packet = waiting.subarray(0, PACKET);
      freeAt += packet.length / BYTES_PER_MS;
      inFlight.push({ socket, packet, due: freeAt + ROUND_TRIP_MS / 2 });
      queues.delete(socket);
      if (waiting.length > PACKET) queues.set(socket, waiting.subarray(PACKET));
    }
    while (inFlight[0]?.due <= now) {
      const { socket, packet } = inFlight.shift();
      socket.write(packet);
    }
    timer = queues.size + inFlight.length > 0 ? setTimeout(tick, 1) : undefined;
  }

  return (socket, bytes) => {
    if (queues.size === 0) freeAt = Math.max(freeAt, performance.now());
    queues.set(socket, Buffer.concat([queues.get(socket) ?? Buffer.alloc(0), bytes]));
    if (!timer) tick();
  };
}
