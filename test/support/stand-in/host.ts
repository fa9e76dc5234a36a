import { buildSync } from 'esbuild';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { createMachine } from './machine';

const FRAME_HEADERS = {
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'cross-origin',
};

/**
 * A stand-in for StackBlitz's hosted runtime, for the real @webcontainer/api client to talk to. Its processes
 * are real ones on this machine, started in a temporary folder and NOT contained: give it only harmless commands.
 *
 * `mode` may be changed at any time: 'working', 'hanging' (the frame never reports in), 'refusing' (the boot
 * throws), 'broken' (it boots, but every process fails), 'unkillable' (only a teardown ends a process), or
 * 'rejecting' (a frame that names a key gets a bare 404).
 */
export async function startStandIn({ registry } = {}) {
  const frameScript = buildSync({
    entryPoints: [fileURLToPath(new URL('frame.ts', import.meta.url))],
    bundle: true,
    write: false,
  }).outputFiles[0].text;
  const machines = [];
  const listeners = new Map();

  async function call({ tab, machine, method, args }) {
    if (method !== 'build') return machines[machine][method](...args);
    if (host.mode === 'refusing') throw new Error('This origin is not licensed.');
    const id = machines.length;
    const emit = (event) =>
      listeners.get(tab)?.write(`data: ${JSON.stringify({ machine: id, ...event })}\n\n`);
    machines.push(createMachine({ ...args[0], registry, mode: host.mode, emit }));
    return id;
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, host.url);
    if (url.pathname === '/headless') {
      host.loads.push(url.searchParams);
      if (host.mode === 'rejecting' && url.searchParams.has('client_id'))
        return response.writeHead(404).end();
      response.writeHead(200, { ...FRAME_HEADERS, 'Content-Type': 'text/html' });
      response.end(host.mode === 'hanging' ? '' : `<script>${frameScript}</script>`);
    } else if (url.pathname === '/events') {
      listeners.set(url.searchParams.get('tab'), response);
      response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders();
    } else if (url.pathname === '/call' && request.headers.origin === host.url) {
      const answer = await call(await json(request)).then(
        (value) => ({ value }),
        // As in the real client, an error has no `code`.
        ({ message }) => ({ error: message }),
      );
      response.end(JSON.stringify(answer));
    } else {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));

  const host = {
    url: `http://127.0.0.1:${server.address().port}`,
    mode: 'working',
    /** The query of each load of the frame. */
    loads: [],
    machines,
    /** Points the client in each page of this Playwright page or context at the stand-in. */
    serve: (target) =>
      target.addInitScript((url) => (globalThis.WEBCONTAINER_API_IFRAME_URL = url), host.url),
    close() {
      for (const machine of machines) machine.teardown();
      server.close();
      server.closeAllConnections();
    },
  };
  return host;
}
