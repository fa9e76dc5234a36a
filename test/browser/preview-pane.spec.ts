import AxeBuilder from '@axe-core/playwright';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from '../support/browser';

const DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>';

const frameOf = (page) => page.getByRole('region').frameLocator('iframe').frameLocator('iframe');
/** Playwright's own click waits for ever when it removes the frame that it lands in. */
const follow = (locator) => locator.evaluate((element) => void setTimeout(() => element.click()));
const problemsOf = (page) => page.getByRole('log');

test.beforeEach(({ page, pagesUrl }) => page.goto(`${pagesUrl}panes.html`));

async function showFiles(page, files) {
  await page.evaluate((given) => {
    window.files = given;
    const readFile = async (path) => (path in given ? new TextEncoder().encode(given[path]) : undefined);
    window.props = window.showPreview({ paths: Object.keys(given), readFile });
  }, files);
  return frameOf(page);
}

test('a static site loads its scripts, modules, styles, images and data', async ({ page }) => {
  const frame = await showFiles(page, {
    'public/index.html': `\uFEFF<!DOCTYPE html>\r\n<link rel="stylesheet" href="/css/site.css">
      <script type="importmap">{ "imports": { "lib/": "./js/" } }</script>
      <script src="first.js"></script><script type="module" src="js/main.js"></script>
      <h1>Café</h1><img id="plain" src="my dot.svg"><img id="set" srcset="my%20dot.svg 1x"><output></output>`,
    'public/first.js': `var order = ['classic']; addEventListener('DOMContentLoaded', () => order.push('ready'));`,
    'public/js/main.js': `import { even } from './even.js';
      import data from '../data.json' with { type: 'json' };
      order.push('module');
      addEventListener('load', async () => {
        const { late } = await import('lib/' + 'late.js');
        const fetched = await (await fetch(new URL('../data.json', import.meta.url))).json();
        const image = new Image();
        await new Promise((resolve) => Object.assign(image, { onload: resolve, src: 'my dot.svg' }));
        await new Promise((onload) => document.head.append(Object.assign(document.createElement('script'), { src: 'added.js', onload })));
        document.body.insertAdjacentHTML('beforeend', '<p><img id="added" src="my dot.svg"></p>');
        document.querySelector('output').textContent = [...order, even(4), late === even, data.n, fetched.n, image.width];
      });`,
    'public/js/even.js': `import { odd } from './odd.js'; export const even = (n) => n === 0 || odd(n - 1);`,
    'public/js/odd.js': `import { even } from './even.js'; export const odd = (n) => n !== 0 && even(n - 1);`,
    'public/js/late.js': `export { even as late } from './even.js';`,
    'public/added.js': `order.push('added')`,
    'public/data.json': '{ "n": 5 }',
    'public/css/site.css': `@import 'base.css'; h1 { background: url(../my%20dot.svg) }`,
    'public/css/base.css': 'h1 { color: rgb(1, 2, 3) }',
    'public/my dot.svg': DOT,
  });
  await expect(frame.locator('output')).toHaveText('classic,module,ready,added,true,true,5,5,7');
  await expect(frame.getByText('Café')).toHaveCSS('color', 'rgb(1, 2, 3)');
  await expect(frame.getByText('Café')).toHaveCSS('background-image', /blob:/);
  for (const id of ['#plain', '#set', '#added'])
    await expect(frame.locator(id)).toHaveJSProperty('naturalWidth', 7);
  await expect(problemsOf(page)).toBeEmpty();
  const axe = new AxeBuilder({ page }).include('main').exclude('iframe');
  expect((await axe.analyze()).violations).toEqual([]);
});

test('links, location, history and storage work, and an edit reloads the page', async ({ page }) => {
  const frame = await showFiles(page, {
    'index.html': `<a href="docs" onclick="event.stopPropagation(); localStorage.seen = 'yes'">Docs</a>`,
    'docs/index.html': `<a href="#part">Part</a> <button onclick="window.location = '../last.html?q=1'">On</button>
      <p></p><script>onhashchange = () => document.querySelector('p').append(location.hash, localStorage.getItem('seen'))</script>`,
    'last.html': `<script>document.write(location.search); history.replaceState(null, '', '?q=2')</script>`,
  });
  const address = page.getByLabel('Address');
  await follow(frame.getByText('Docs'));
  await frame.getByText('Part', { exact: true }).click();
  await expect(frame.locator('p')).toHaveText('#partyes');
  await expect(address).toHaveValue('/docs/#part');
  await follow(frame.getByRole('button'));
  await expect(frame.locator('body')).toHaveText('?q=1');
  await expect(address).toHaveValue('/last.html?q=2');

  await page.evaluate(() => {
    window.files['last.html'] = 'Edited';
    window.props.revision++;
  });
  await expect(frame.locator('body')).toHaveText('Edited');
  await page.getByRole('button', { name: 'Back' }).click();
  await expect(frame.getByRole('button')).toHaveText('On');
});

test('Back within a page keeps its state, and a file that it did not load does not reload it', async ({
  page,
}) => {
  const frame = await showFiles(page, {
    'index.html': `<input><p></p><svg><use href="icons.svg#dot"/></svg><script>
      const { location: where } = document.defaultView;
      history.replaceState('first', '');
      history.pushState('second', '', '/second');
      onpopstate = ({ state }) => document.querySelector('p').append(state, where.pathname);</script>`,
    'icons.svg':
      '<svg xmlns="http://www.w3.org/2000/svg"><symbol id="dot"><rect width="7" height="7"/></symbol></svg>',
  });
  await frame.getByRole('textbox').fill('kept');
  await page.evaluate(() => {
    window.files['log.txt'] = 'Written';
    window.props.revision++;
  });
  await page.getByRole('button', { name: 'Back' }).click();
  await expect(frame.locator('p')).toHaveText('first/index.html');
  await expect(frame.getByRole('textbox')).toHaveValue('kept');
  expect(await frame.locator('use').evaluate((use) => use.getBBox().width)).toBe(7);
});

test("a server's page can post forms, keep cookies, follow redirects and call its server", async ({
  page,
}) => {
  await page.evaluate(() => {
    const answer = (status, body, ...headers) => ({ status, headers, body: new TextEncoder().encode(body) });
    const html = ['Content-Type', 'text/html'];
    const home = `<p></p><script type="module">
      const sent = await fetch('http://localhost:3000/echo', { method: 'PUT', body: 'fetched' });
      const xhr = new XMLHttpRequest();
      xhr.open('POST', 'echo');
      xhr.onload = async () => (document.querySelector('p').textContent = [await sent.text(), xhr.status, xhr.responseText]);
      xhr.send('posted');
    </script>`;
    async function request(_port, { method, path, headers, body }) {
      const text = new TextDecoder().decode(body);
      if (path === '/')
        return answer(
          200,
          '<form method="post" action="/in"><input name="action"><button>Go</button></form>',
          html,
        );
      if (path === '/in') return answer(303, '', ['Location', '/home'], ['Set-Cookie', `${text}; Path=/`]);
      if (path === '/home') return answer(200, home, html);
      return answer(201, `${method} ${text} ${new Headers(headers).get('cookie')}`);
    }
    window.showPreview({ ports: [{ port: 3000 }], request });
  });
  const frame = frameOf(page);
  await frame.getByRole('textbox').fill('a b');
  await follow(frame.getByRole('button'));
  await expect(frame.locator('p')).toHaveText('PUT fetched action=a+b,201,POST posted action=a+b');
  await expect(page.getByLabel('Address')).toHaveValue('/home');
});

test('errors and missing files are listed, and secrets are not served', async ({ page }) => {
  const frame = await showFiles(page, {
    'index.html': `<img src="gone.png"><script src="bad.js"></script><p></p><script type="module">
      const answers = await Promise.all(['.env', 'a/..%2F.env', 'id_rsa'].map((path) => fetch(path)));
      document.querySelector('p').textContent = answers.map(({ ok }) => ok);</script>`,
    'bad.js': '\nnope();',
    '.env': 'KEY=1',
    id_rsa: 'key',
  });
  await expect(frame.locator('p')).toHaveText('false,false,false');
  await expect(problemsOf(page).locator('samp')).toHaveText([
    '/gone.png did not load: status 404.',
    'Uncaught ReferenceError: nope is not defined (bad.js:2)',
    'GET .env failed: status 403 (index.html:2)',
    'GET a/..%2F.env failed: status 403 (index.html:2)',
    'GET id_rsa failed: status 404 (index.html:2)',
  ]);
});

test('an endless loop is stopped and named, and the page goes on', async ({ page }) => {
  const frame = await showFiles(page, {
    'index.html': `<script>while (true) try { for (;;); } catch {}</script><p>After</p>`,
  });
  await expect(problemsOf(page)).toContainText('The preview stopped a loop');
  await expect(frame.locator('p')).toHaveText('After');
});

test.describe('against a listener on this machine', () => {
  let tcp, udp, heard;

  test.beforeEach(async () => {
    heard = [];
    tcp = createServer((socket) => {
      heard.push('connection');
      socket.on('error', () => {}).on('data', (bytes) => heard.push(String(bytes).split('\r')[0]));
      socket.unref();
    }).listen(0, '127.0.0.1');
    udp = createSocket('udp4', () => heard.push('packet')).bind(0, '127.0.0.1');
    await Promise.all([once(tcp, 'listening'), once(udp, 'listening')]);
  });
  test.afterEach(() => [tcp, udp].forEach((listener) => listener.close()));

  const call =
    () => `const peer = new RTCPeerConnection({ iceServers: [{ urls: 'turn:127.0.0.1:${tcp.address().port}?transport=tcp', username: 'u', credential: 'c' }, { urls: 'stun:127.0.0.1:${udp.address().port}' }] });
    peer.createDataChannel(''); peer.setLocalDescription();`;

  test('no request, link, form or navigation gets out, and the app is out of reach', async ({ page }) => {
    const out = `http://127.0.0.1:${tcp.address().port}`;
    const frame = await showFiles(page, {
      'index.html': `<link rel="stylesheet" href="${out}/css"><link rel="preconnect" href="${out}"><img src="${out}/img">
        <script src="${out}/js"></script><iframe src="${out}/frame"></iframe>
        <a href="${out}/link" target="_top">Link</a><form action="${out}/form"><button>Send</button></form>
        <button onclick="window['loca' + 'tion'] = '${out}/navigation'">Leave</button>
        <p></p><script type="module">
          const event = (target) => new Promise((resolve, reject) => Object.assign(target, { onopen: resolve, onload: resolve, onerror: reject }));
          const tries = [
            () => fetch('${out}/fetch'),
            () => import('${out}/import.js'),
            () => event(new WebSocket('${out.replace('http', 'ws')}')),
            () => event(new EventSource('${out}/events')),
            () => { const xhr = new XMLHttpRequest(); xhr.open('GET', '${out}/xhr'); xhr.send(); return event(xhr); },
            () => { ${call()} },
            () => indexedDB.open('tabwright'),
            () => top.localStorage.length,
            () => (top.location = '${out}/top'),
          ];
          navigator.sendBeacon('${out}/beacon');
          const results = await Promise.allSettled(tries.map(async (attempt) => attempt()));
          document.querySelector('p').textContent = [...new Set(results.map(({ status }) => status))];
        </script>`,
    });
    await expect(frame.locator('p')).toHaveText('rejected');
    await frame.getByText('Link').click();
    await frame.getByText('Send').click();
    await expect(problemsOf(page)).toContainText(`Blocked ${out}/link`);
    await expect(problemsOf(page)).toContainText(`Blocked ${out}/form`);
    expect(heard).toEqual([]);

    await follow(frame.getByText('Leave'));
    await expect(page.getByText('cannot follow')).toBeVisible();
    await page.getByRole('button', { name: 'Reload' }).click();
    await expect(frame.locator('p')).toHaveText('rejected');
    expect(heard).toEqual([]);
  });
});
