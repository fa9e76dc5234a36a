import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { extname, join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { headersFor } from '../../common/closed-pages.ts';

/** WebContainer needs a cross-origin isolated page. Safari has no `credentialless`. */
export const ISOLATION_HEADERS: Record<string, string> = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  // So that a page which is isolated itself can hold an embed.
  'Cross-Origin-Resource-Policy': 'cross-origin',
};

export const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.webmanifest': 'application/manifest+json',
  '.md': 'text/markdown; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.wasm': 'application/wasm',
  '.woff2': 'font/woff2',
};

const COMPRESSIBLE = /\.(html|js|css|json|md|txt|svg|wasm)$/;

export interface StaticServerOptions {
  root: string;
  /** 0 takes any free port. */
  port: number;
  /** The address to listen on. Only this machine by default. */
  host?: string;
  /** In place of those that the app needs. */
  headers?: Record<string, string>;
  /** Sees each request first, and returns a promise for those that it answers itself. */
  intercept?(request: IncomingMessage, response: ServerResponse): Promise<void> | undefined;
}

export interface StaticServer {
  /** Ends with a slash. */
  url: string;
  close(): Promise<void>;
}

export async function serveFolder(options: StaticServerOptions): Promise<StaticServer> {
  const server = createServer((request, response) => {
    const answer = options.intercept?.(request, response) ?? respond(options, request, response);
    answer.catch(() => response.destroy());
  });
  const { host = '127.0.0.1' } = options;
  await new Promise<void>((resolve, reject) => {
    server.once('error', reject).listen(options.port, host, resolve);
  });
  const name = ['127.0.0.1', '0.0.0.0', '::'].includes(host)
    ? 'localhost'
    : isIPv6(host)
      ? `[${host}]`
      : host;
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}/`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function respond(
  { root, headers: given }: StaticServerOptions,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    response.writeHead(405, { Allow: 'GET, HEAD' }).end();
    return;
  }
  // A mail client has percent-encoded a link's `#`.
  if (request.url?.startsWith('/%23')) {
    response.writeHead(302, { Location: `/#${request.url.slice(4)}` }).end();
    return;
  }
  const path = requestedPath(request.url ?? '/');
  const headers = given ?? { ...ISOLATION_HEADERS, ...headersFor(path ?? '') };
  const file = path && (await stat(join(root, path)).catch(() => undefined));
  if (!file || !file.isFile()) {
    response.writeHead(404, { ...headers, 'Content-Type': 'text/plain' }).end('Not found');
    return;
  }
  // A whole room on one access point fetches the same megabytes at once. On this machine it would only cost time.
  const compress =
    COMPRESSIBLE.test(path) &&
    request.socket.remoteAddress !== request.socket.localAddress &&
    /\bgzip\b/.test(String(request.headers['accept-encoding']));
  response.writeHead(200, {
    ...headers,
    ...(compress ? { 'Content-Encoding': 'gzip', Vary: 'Accept-Encoding' } : { 'Content-Length': file.size }),
    'Content-Type': MEDIA_TYPES[extname(path)] ?? 'application/octet-stream',
    'X-Content-Type-Options': 'nosniff',
    // Vite puts a content hash in every name under assets/.
    'Cache-Control': path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
  });
  if (request.method === 'HEAD') response.end();
  else if (compress) await pipeline(createReadStream(join(root, path)), createGzip(), response);
  else await pipeline(createReadStream(join(root, path)), response);
}

/** Normalized from the root, so that `..` cannot climb out of it. */
function requestedPath(url: string): string | undefined {
  try {
    const decoded = decodeURIComponent(new URL(url, 'http://localhost').pathname);
    const path = posix.normalize(decoded.replaceAll('\\', '/'));
    return path.endsWith('/') ? `${path}index.html` : path;
  } catch {
    return undefined;
  }
}
