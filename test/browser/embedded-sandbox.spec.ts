import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { serveFolder } from '../../src/cli/static-server';
import { expect, test } from '../support/browser';
import { openEmbedded } from '../support/embedded';
import { sections, transcript } from '../support/node-cases.js';

/** Counts every connection, whatever it then says. */
async function startListener() {
  const server = createServer((request, response) =>
    request.on('end', () => response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end()),
  );
  const listener = {
    connections: 0,
    url: '',
    firstBody: once(server, 'request').then(([request]) => text(request)),
    close: () => server.close().closeAllConnections(),
  };
  server.on('connection', () => listener.connections++);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  listener.url = `http://127.0.0.1:${server.address().port}/`;
  return listener;
}

const attempts = (url) => `{
  fetch: () => fetch('${url}'),
  xhr: () => new Promise((onload, onerror) => { const r = Object.assign(new XMLHttpRequest(), { onload, onerror }); r.open('GET', '${url}'); r.send() }),
  webSocket: () => new Promise((onopen, onerror) => Object.assign(new WebSocket('${url.replace('http', 'ws')}'), { onopen, onerror })),
  eventSource: () => new Promise((onopen, onerror) => Object.assign(new EventSource('${url}'), { onopen, onerror })),
  import: () => import('${url}a.js'),
  nativeImport: () => Function('return imp' + 'ort("${url}a.js")')(),
  importScripts: () => importScripts('${url}a.js'),
  indexedDB: () => indexedDB.open('tabwright'),
}`;
const tryAll = (url) => `Promise.all(Object.entries(${attempts(url)}).map(
  ([name, attempt]) => Promise.resolve().then(attempt).then(() => name + ' worked', () => 'error')))`;

test('sandboxed code reaches neither the network nor storage', async ({ page, pagesUrl }) => {
  const listener = await startListener();
  const sandbox = await openEmbedded(page, pagesUrl);
  const allFail = Array(8).fill('error');

  await sandbox.load({ 'try.js': `${tryAll(listener.url)}.then((all) => console.log(JSON.stringify(all)))` });
  expect(JSON.parse((await sandbox.run('node try.js')).stdout)).toEqual(allFail);
  expect((await sandbox.run(`curl ${listener.url}`)).code).not.toBe(0);

  // Programs do not even see those globals. The frame must hold without that, in a worker that has them all.
  const frame = page.frames().find((each) => each.url() === 'about:srcdoc');
  const bare = await frame.evaluate(
    (source) => {
      const worker = new Worker(URL.createObjectURL(new Blob([source])));
      return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    },
    `${tryAll(listener.url)}.then(postMessage)`,
  );
  expect(bare).toEqual(allFail);
  expect(listener.connections).toBe(0);

  await page.evaluate((url) => fetch(url), listener.url);
  expect(listener.connections, 'the listener does hear the page').toBeGreaterThan(0);
  listener.close();
});

test('a busy loop leaves the page responsive, can be killed, and keeps what it wrote', async ({
  page,
  pagesUrl,
}) => {
  const sandbox = await openEmbedded(page, pagesUrl);
  const code = await page.evaluate(async () => {
    const { process, printed } = await start(
      `node -e 'fs.writeFileSync("kept", "yes"); console.log("spinning"); while (true) {}'`,
    );
    await printed('spinning');
    await new Promise(requestAnimationFrame);
    await process.kill();
    return process.wait();
  });
  expect(code).toBe(137);
  expect(
    await sandbox.run(
      `timeout 0.1 node -e 'while (true) {}'; echo $?; node -p 'fs.readFileSync("kept", "utf8")'`,
    ),
  ).toMatchObject({ stdout: '124\nyes\n' });
  expect(await sandbox.run(`node -e 'for (;;) try { process.exit(3) } catch {}'`)).toMatchObject({ code: 3 });
});

test('endless output, spawning and writing are stopped, and the next command works', async ({
  page,
  pagesUrl,
}) => {
  const sandbox = await openEmbedded(page, pagesUrl);
  await sandbox.load({ 'mine.txt': 'intact', 'bomb.js': 'require("child_process").fork(__filename)' });
  const stderrOf = async (command) => {
    const { stderr, code } = await page.evaluate(
      async (line) => ({ ...(await run(line)), stdout: '' }),
      command,
    );
    expect(code, command).not.toBe(0);
    return stderr;
  };
  expect(await stderrOf(`node -e 'for (;;) console.log("x".repeat(200))'`)).toContain(
    'printed more than 16 MB',
  );
  expect(await stderrOf('node bomb.js')).toContain('at most 32 processes');
  expect(await stderrOf(`echo 'require("child_process").execSync("node s.js")' > s.js; node s.js`)).toContain(
    'at most 32 processes',
  );
  expect(await stderrOf(`node -e 'for (;;) fs.appendFileSync("big", Buffer.alloc(2 ** 20))'`)).toContain(
    'one file is 64 MB',
  );
  expect(
    await stderrOf(`rm big; mkdir many; node -e 'for (let n = 0; ; n++) fs.writeFileSync("many/" + n, "")'`),
  ).toContain('150,000 files');
  expect(await sandbox.run('rm -r many; echo more >> mine.txt; cat mine.txt')).toMatchObject({
    stdout: 'intactmore\n',
    code: 0,
  });
});

test('a program that exhausts memory loses no finished work', async ({ page, pagesUrl }) => {
  const sandbox = await openEmbedded(page, pagesUrl);
  await sandbox.load({ 'loaded.txt': 'loaded\n', out: 'a file', 'old/file': '' });
  await sandbox.run('echo saved > saved.txt');
  await sandbox.changedFiles();
  await sandbox.run('rm -r out old; mkdir out; echo finished > out/late.txt');

  // Playwright gives up on a page when any of its frames crashes, so the page carries on alone and reports here.
  const listener = await startListener();
  await page.evaluate((url) => {
    void (async () => {
      const { files } = await ready;
      await files.apply([
        { path: 'edited.txt', node: { kind: 'file', bytes: encode('edited\n'), executable: false } },
      ]);
      const { promise: typed, resolve } = Promise.withResolvers();
      const onOutput = (text) => text.includes('42') && resolve();
      const terminal = await (await ready).openTerminal({ cols: 80, rows: 24, onOutput });
      const hog = await run(`node -e 'const all = []; for (;;) all.push(new Array(2 ** 24).fill(0.5))'`);
      const next = await run('cat loaded.txt saved.txt edited.txt out/late.txt');
      await terminal.write('echo $((6 * 7))\r');
      await typed;
      const untaken = (await files.takeChanges()).map(({ path }) => path);
      await fetch(url, { method: 'POST', body: JSON.stringify({ hog, next, untaken }) });
    })();
  }, listener.url);

  expect(JSON.parse(await listener.firstBody)).toMatchObject({
    hog: { code: 137, stderr: expect.stringContaining('out of memory') },
    next: { stdout: 'loaded\nsaved\nedited\nfinished\n' },
    untaken: ['edited.txt', 'old', 'out', 'out/late.txt'],
  });
  listener.close();
});

test('a project of 5,000 files and 50 MB opens, greps and reports one change; a larger one is refused whole', async ({
  page,
  pagesUrl,
}) => {
  const sandbox = await openEmbedded(page, pagesUrl);
  const refusal = await page.evaluate(async () => {
    const { files } = await ready;
    const file = (path, bytes) => ({ path, node: { kind: 'file', bytes, executable: false } });
    await files.reset(
      Array.from({ length: 5000 }, (_, n) =>
        file(`d${n % 50}/f${n}.txt`, encode(`${'filler line\n'.repeat(875)}mark ${n}\n`)),
      ),
    );
    return files
      .apply([file('small', encode('')), file('huge', new Uint8Array(65 * 2 ** 20))])
      .catch((error) => error.message);
  });
  expect(refusal).toBe(
    "The files do not fit: the sandbox's limit for one file is 64 MB. Nothing was changed.",
  );
  expect(
    (await sandbox.run(`grep -rl 'mark 4321' . > found; node -p 'fs.readFileSync("found", "utf8").trim()'`))
      .stdout,
  ).toBe('./d21/f4321.txt\n');
  expect(Object.keys(await sandbox.changedFiles())).toEqual(['found']);
});

test('a server is reached through its port, sees edits, and closes with its command', async ({
  page,
  pagesUrl,
}) => {
  const sandbox = await openEmbedded(page, pagesUrl);
  await sandbox.load({
    'page.txt': 'old',
    'server.js': `require('http').createServer((req, res) => {
      res.setHeader('Set-Cookie', ['a=1', 'b=2']); res.write(require('fs').readFileSync('page.txt') + req.url); req.pipe(res);
    }).listen(3000)`,
  });
  const seen = await page.evaluate(async () => {
    const { files, ports } = await ready;
    const open = [];
    await ports.watch((now) => open.push(now.map(({ port }) => port)));
    const { promise: listening, resolve: onListen } = Promise.withResolvers();
    const { process } = await start('node server.js', { onListen });
    const port = await listening;
    await files.apply([
      { path: 'page.txt', node: { kind: 'file', bytes: encode('new'), executable: false } },
    ]);
    const { status, headers, body } = await ports.request(port, {
      method: 'POST',
      path: '/a b',
      headers: [],
      body: encode('!'),
    });
    const curl = (await run('curl -s localhost:3000/c')).stdout;
    await process.kill();
    await process.wait();
    const after = await ports
      .request(port, { method: 'GET', path: '/', headers: [] })
      .catch((error) => error.message);
    return {
      status,
      cookies: headers.filter(([name]) => name === 'Set-Cookie').length,
      body: new TextDecoder().decode(body),
      curl,
      open,
      after,
    };
  });
  expect(seen).toEqual({
    ...{ status: 200, cookies: 2, body: 'new/a%20b!', curl: 'new/c', open: [[], [3000], []] },
    after: expect.stringContaining('nothing in the sandbox listens on port 3000'),
  });
});

test('a terminal survives a reset, and Ctrl-C stops a busy program in it', async ({ page, pagesUrl }) => {
  await openEmbedded(page, pagesUrl);
  await page.evaluate(async () => {
    window.shown = '';
    window.terminal = await (
      await ready
    ).openTerminal({ cols: 200, rows: 24, onOutput: (text) => (shown += text) });
    await load({ 'spin.js': 'console.log("tty", process.stdout.isTTY + ""); while (true) {}' });
    for (const key of 'node spin.js\r') void terminal.write(key);
  });
  const shown = () => page.evaluate(() => window.shown);
  await expect.poll(shown).toContain('tty true');
  await page.evaluate(() => terminal.write('\x03'));
  await expect.poll(shown).toMatch(/tty true[^]*\$/);
  await page.evaluate(() => terminal.write('echo code $?\r'));
  await expect.poll(shown).toContain('code 130');
});

test('TypeScript runs directly, and what is missing says so', async ({ page, pagesUrl }) => {
  const sandbox = await openEmbedded(page, pagesUrl);
  await sandbox.load({
    'src/kinds.ts':
      'export enum Kind { A, B }\nexport interface Shape { kind: Kind }\nexport function fail(shape: Shape): never {\n  throw new Error(Kind[shape.kind]);\n}\n',
    'src/main.ts':
      "import { fail, Kind, Shape } from './kinds.js';\nconst shape: Shape = { kind: Kind.B };\nfail(shape);\n",
    'src/kinds.test.ts':
      "import test from 'node:test';\nimport { Kind } from './kinds';\ntest('t', (t) => t.assert.equal(Kind.A as number, 0));\n",
    'old.cts': "import path from 'node:path';\nconsole.log(path.sep satisfies string, typeof require);\n",
    'bad.ts': 'const fine = 1;\nconst a: = 1;\n',
  });
  expect((await sandbox.run('node src/main.ts')).stderr).toMatch(
    /Error: B\n +at fail \(.*\/src\/kinds.ts:4:\d+\)\n +at .*\/src\/main.ts:3:1/,
  );
  expect((await sandbox.run('node --import tsx --test')).stdout).toContain('# pass 1');
  expect((await sandbox.run('node old.cts')).stdout).toBe('/ function\n');
  expect((await sandbox.run('node bad.ts')).stderr).toContain('/workspace/bad.ts:2\nconst a: = 1;');

  for (const [command, name] of [
    ['node -e "http2.createServer()"', 'http2.createServer'],
    ['node --prof old.cts', '--prof'],
  ]) {
    const { stderr, code } = await sandbox.run(command);
    expect(stderr).toMatch(new RegExp(`${name} is not available in the embedded runtime`));
    expect(code).not.toBe(0);
  }
});

test('it needs no cross-origin isolation, and a first test run downloads only the core', async ({ page }) => {
  const plain = await serveFolder({ root: '.cache/pages', port: 0, headers: {} });
  await page.route(/sandbox-(typescript|crypto|zlib|network|child_process|lower-async)/, (route) =>
    route.abort(),
  );
  const sandbox = await openEmbedded(page, plain.url);
  await sandbox.load({
    'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
    'a.test.js':
      "import test from 'node:test'; import fs from 'node:fs'; test('t', () => { fs.readFileSync('package.json') })",
  });
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  expect((await sandbox.run('npm test')).stdout).toContain('# pass 1');
  await plain.close();
});

test('without isolation, processes and files work as before, and threads say what they need', async ({
  page,
}) => {
  const plain = await serveFolder({ root: '.cache/pages', port: 0, headers: {} });
  const sandbox = await openEmbedded(page, plain.url);
  const recorded = sections('test/node-cases/process.out');
  for (const [title, script] of sections('test/node-cases/process.sh')) {
    await sandbox.load({});
    const { stdout, stderr, code } = await sandbox.run(script);
    expect.soft(transcript(stdout, code), `${title}\n${stderr}`).toBe(recorded.get(title));
  }
  const endless = `echo 'require("child_process").execSync("node s.js")' > s.js; node s.js`;
  expect((await sandbox.run(endless)).stderr).toContain('nest only 16 deep');
  const { stderr } = await sandbox.run(`node -e 'new worker_threads.Worker("./s.js")'`);
  expect(stderr.trim()).toMatch(/^Error: This program needs threads, .* isolated page\.\s+Node\.js v[\d.]+$/);
  await plain.close();
});

test("the isolated frame has shared memory, in a process apart from the page's", async ({
  page,
  pagesUrl,
  browser,
}) => {
  const sandbox = await openEmbedded(page, pagesUrl);
  expect((await sandbox.run('node -p "typeof SharedArrayBuffer"')).stdout).toBe('function\n');

  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  const { frames } = traceEvents.find(({ name }) => name === 'TracingStartedInBrowser').args.data;
  const processOf = (end) => frames.find(({ url }) => url.endsWith(end)).processId;
  expect(processOf('sandbox.html')).toBe(processOf('embedded.html'));
  expect(processOf('about:srcdoc')).not.toBe(processOf('embedded.html'));
});
