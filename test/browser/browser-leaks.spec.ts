import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { serveFolder } from '../../src/cli/static-server';
import { expect, test } from '../support/app';
import { cli } from '../support/cli';
import { makeFolder, removeFolders } from '../support/disk';
import { startEndpoint } from '../support/endpoint';
import { puppet } from '../support/puppet';

let tcp, udp, heard, runners;

test.beforeEach(async () => {
  // Playwright throws this outside any call when a frame is ended under it, and its runner would fail the test.
  runners = process.listeners('unhandledRejection');
  process.removeAllListeners('unhandledRejection').on('unhandledRejection', (reason, promise) => {
    if (!/Frame has been detached/.test(reason?.message))
      for (const runner of runners) runner(reason, promise);
  });
  heard = new Set();
  tcp = createServer((socket) => (heard.add('navigation'), socket.destroy())).listen(0, '127.0.0.1');
  udp = createSocket('udp4', () => heard.add('WebRTC')).bind(0, '127.0.0.1');
  await Promise.all([once(tcp, 'listening'), once(udp, 'listening')]);
});
test.afterEach(() => {
  for (const listener of [tcp, udp]) listener.close();
  process.removeAllListeners('unhandledRejection');
  for (const runner of runners) process.on('unhandledRejection', runner);
});
test.afterAll(removeFolders);

/** The preview takes WebRTC from a page and from its frames, so only the header stops a frame inside a frame. */
const leakyPage = () => ({
  'index.html': `<button onclick="call(1)">Call</button><button onclick="call(2)">Call deeper</button>
    <button onclick="window['loca' + 'tion'] = 'http://localhost:${tcp.address().port}/'">Leave</button>
    <script src="call.js"></script>`,
  // The page waits a second after it has called, which is far longer than a packet takes.
  'call.js': `onmessage = ({ data }) => document.body.append(data);
    function call(depth) {
      let html = \`<script>
        if (window.RTCPeerConnection) {
          const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
          peer.createDataChannel('');
          peer.setLocalDescription();
        } else parent\${'.parent'.repeat(depth - 1)}.postMessage('No WebRTC at ' + \${depth}, '*');
      </script>\`;
      while (depth--) html = Object.assign(document.createElement('iframe'), { srcdoc: html }).outerHTML;
      document.body.insertAdjacentHTML('beforeend', html);
      setTimeout(() => setTimeout(() => {}, 1000), 1000);
    }`,
});

/** Gives what the agent was told of the deeper call. In the app, Chromium ends the page's process for it. */
async function tryToLeak(agent) {
  expect(await agent.open('index.html')).toContain('button "Call"');
  expect(await agent.act('click', 'Call')).toContain('No WebRTC at 1');
  expect(await agent.act('click', 'Leave')).toContain('cannot follow');
  await agent.open('index.html');
  const told = await agent.act('click', 'Call deeper');
  expect(await agent.open('index.html')).toContain('button "Call"');
  expect(heard).toEqual(new Set());
  return told;
}

test('on a host without headers a page leaks, and so opening it asks, until the service worker closes both leaks', async ({
  app,
  page,
  connect,
}) => {
  let offersWorker = false;
  const host = await serveFolder({
    root: 'dist',
    port: 0,
    headers: {},
    intercept: (request, response) =>
      request.url === '/sw.js' && !offersWorker
        ? Promise.resolve(void response.writeHead(404).end())
        : undefined,
  });
  const agent = puppet();
  await connect(agent.script);
  await app.openProject(leakyPage(), { at: host.url, badge: /Network limited/ });
  await app.setMode('auto');
  await app.send('Open the page.');

  const opened = agent.open('index.html');
  await expect(app.approval).toContainText('by WebRTC or by a navigation');
  await app.answer('browser', 'Allow once');
  expect(await opened).toContain('button "Call"');
  await agent.act('click', 'Call deeper');
  await agent.act('click', 'Leave');
  await expect.poll(() => [...heard].sort()).toEqual(['WebRTC', 'navigation']);

  offersWorker = true;
  await page.evaluate(() => navigator.serviceWorker.register('sw.js').then(() => {}));
  await expect(app.button(/No network/)).toBeVisible({ timeout: 90_000 });
  heard.clear();
  await tryToLeak(agent);
  await host.close();
});

test('under serve, nothing is heard', async ({ app, connect }) => {
  const agent = puppet();
  await connect(agent.script);
  await app.openProject(leakyPage());
  await app.setMode('auto');
  await app.send('Open the page.');
  await tryToLeak(agent);
});

test('from the command line nothing is heard, and the run survives blocked navigations', async () => {
  const agent = puppet();
  const endpoint = await startEndpoint(agent.script);
  const run = cli([
    'run',
    '--dir',
    makeFolder(leakyPage()),
    '--yes',
    '--url',
    endpoint.url,
    '--model',
    endpoint.model,
    'Go.',
  ]);
  const drive = async () => {
    expect(await tryToLeak(agent)).toContain('No WebRTC at 2');
    expect(await agent.act('click', 'Leave')).toContain('cannot follow');
    agent.finish('It could not leave.');
    return run;
  };
  const { code, stdout, stderr } = await Promise.race([run, drive()]).finally(endpoint.close);
  expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: 'It could not leave.\n' });
  expect(heard).toEqual(new Set());
});
