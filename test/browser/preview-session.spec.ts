import { expect, test } from '../support/app';
import { inTurn } from '../support/endpoint';

const SERVER = `require('http').createServer((request, response) => {
  response.setHeader('Content-Type', 'text/html');
  if (request.url === '/name') return response.end('the sandbox');
  response.end('<script type="module">document.body.append("Served by ", await (await fetch("name")).text())</script>');
}).listen(3000);`;

test('the preview follows what the terminal does, and a spinning page does not stall it', async ({
  page,
  app,
}) => {
  const spinning = '<script>try { while (true); } catch (error) { document.write(error.message) }</script>';
  await app.openProject({ 'index.html': spinning, 'server.js': SERVER });
  const look = async () =>
    (await app.pane('Preview')).frameLocator('iframe').frameLocator('iframe').locator('body');
  async function typeThenLook(line) {
    await (await app.pane('Terminal')).getByRole('textbox').focus();
    await page.keyboard.insertText(line);
    await page.keyboard.press('Enter');
    return look();
  }
  await expect(await look()).toContainText('The preview stopped a loop');
  await expect(await typeThenLook('echo Mended > index.html')).toHaveText('Mended');
  await expect(await typeThenLook('node server.js')).toHaveText('Served by the sandbox');
});

/** It counts visits and saves a form in files, streams until told to end, and echoes over a WebSocket. */
const BUSY_SERVER = `const fs = require('fs');
let stream;
require('http').createServer((request, response) => {
  if (request.url === '/stream') return (stream = response).write('first');
  if (request.url === '/more') return stream.end(' second'), response.end();
  if (request.url === '/events') return response.setHeader('content-type', 'text/event-stream').write('event: tick\\ndata: tock\\n\\n');
  response.setHeader('content-type', 'text/html');
  if (request.url === '/live') return response.end(fs.readFileSync('live.html'));
  if (request.url === '/save') {
    if (request.method !== 'POST') return response.end('Cannot GET');
    return fs.appendFileSync('saved.txt', 'x'), response.end('Saved ' + fs.statSync('saved.txt').size);
  }
  fs.appendFileSync('visits.txt', 'x');
  response.end(fs.readFileSync('title.txt') + ' ' + fs.statSync('visits.txt').size + '<form method=post action=save><button>Save</button></form>');
}).on('upgrade', (request, socket) => {
  socket.write('HTTP/1.1 101 OK\\r\\nUpgrade: websocket\\r\\nConnection: Upgrade\\r\\n\\r\\n');
  socket.once('data', (frame) => socket.write(Buffer.from([0x81, frame.length - 6, ...frame.subarray(6)])));
}).listen(3000);`;

const LIVE_PAGE = `<p></p><script type="module">
  const first = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve));
  const reader = (await fetch('stream')).body.pipeThrough(new TextDecoderStream()).getReader();
  const early = (await reader.read()).value;
  await fetch('more');
  const socket = new WebSocket('ws://' + location.host + '/echo');
  socket.onopen = () => socket.send('echo');
  const events = await Promise.all([first(socket, 'message'), first(new EventSource('events'), 'tick')]);
  document.querySelector('p').append(early, (await reader.read()).value, ' ', events.map(({ data }) => data).join());
</script>`;

const calling = (name, input) => ({ calls: [{ name, arguments: input }] });

test("a server's page streams, and is reloaded by an edit or a restart but not by what the server writes", async ({
  page,
  app,
  connect,
}) => {
  const restart =
    'lsof -ti:3000 | xargs kill; node server.js & until curl -s localhost:3000/live; do sleep 0.1; done';
  await connect(
    inTurn(
      calling('bash', { command: 'node server.js &' }),
      { text: 'Started.' },
      calling('write_file', { path: 'title.txt', content: 'Edited' }),
      { text: 'Changed.' },
      calling('bash', { command: restart }),
      { text: 'Restarted.' },
    ),
  );
  await app.openProject({ 'server.js': BUSY_SERVER, 'live.html': LIVE_PAGE, 'title.txt': 'Visit' });
  await app.setMode('auto');
  const frame = (await app.pane('Preview')).frameLocator('iframe').frameLocator('iframe');
  const body = frame.locator('body');
  /** Once the files pane lists it, the preview has heard of the write too. */
  async function seenInFiles(name) {
    await expect((await app.pane('Files')).getByRole('treeitem', { name })).toBeVisible();
    await app.pane('Preview');
  }

  await app.send('Start it.');
  await app.finished('Started.');
  await seenInFiles('visits.txt');
  await expect(body).toHaveText('Visit 1Save');
  await app.send('Change it.');
  await app.finished('Changed.');
  await expect(body).toHaveText('Edited 2Save');
  await app.send('Restart it.');
  await app.finished('Restarted.');
  await expect(body).toHaveText('Edited 3Save');

  await frame.getByRole('button').evaluate((button) => void setTimeout(() => button.click()));
  await seenInFiles('saved.txt');
  await expect(body).toHaveText('Saved 1');

  await page.getByLabel('Address').fill('/live');
  await page.keyboard.press('Enter');
  await expect(frame.locator('p')).toHaveText('first second echo,tock');
});
