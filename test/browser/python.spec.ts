import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { serveFolder } from '../../src/cli/static-server';
import { expect, test } from '../support/app';
import { openEmbedded } from '../support/embedded';
import { sections, transcript } from '../support/node-cases.js';
import { publishedSources, publishedWheels, PYTEST } from '../support/python-index.js';
import { loadWithPackages } from '../support/python.js';

const SCRIPTS = sections('test/python-cases/commands.sh');
const RECORDED = sections('test/python-cases/commands.out');

async function expectLikeCPython(sandbox, titles) {
  for (const title of titles) {
    await sandbox.load({});
    const { stdout, stderr, code } = await sandbox.run(SCRIPTS.get(title));
    expect.soft(transcript(stdout, code), `${title}\n${stderr}`).toBe(RECORDED.get(title));
  }
}

test('commands give the output, exit code and files that CPython gave', async ({ page, pagesUrl }) => {
  test.setTimeout(300_000);
  await expectLikeCPython(await openEmbedded(page, pagesUrl), SCRIPTS.keys());
});

test('without isolation, so do those on files, input, threads, processes and ports', async ({ page }) => {
  const server = await serveFolder({ root: '.cache/pages', port: 0, headers: {} });
  const sandbox = await openEmbedded(page, server.url);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  const titles = [...SCRIPTS.keys()].filter((title) =>
    /edited|in a file|its end|locks and|subprocess.run|curl/.test(title),
  );
  expect(titles).toHaveLength(6);
  await expectLikeCPython(sandbox, titles);
  await server.close();
});

test('Python keeps to the sandbox’s rules, says what cannot work, and can be stopped', async ({
  page,
  pagesUrl,
}) => {
  const sandbox = await openEmbedded(page, pagesUrl);

  await test.step('it reaches no listener outside', async () => {
    let connections = 0;
    const listener = createServer((socket) => (connections++, socket.end('HTTP/1.1 204 No Content\r\n\r\n')));
    await new Promise((listening) => listener.listen(0, '127.0.0.1', listening));
    const { port } = listener.address();
    const url = `http://127.0.0.1:${port}/`;
    await sandbox.load({
      'try.py': `import ctypes, socket, urllib.request
for attempt in (lambda: socket.create_connection(("127.0.0.1", ${port})), lambda: urllib.request.urlopen("${url}"),
                lambda: __import__("js"), lambda: __import__("pyodide.http")):
    try: attempt()
    except Exception as error: print(type(error).__name__)
# The C library can still run JavaScript, so it is the frame that has to hold.
print(ctypes.CDLL(None).emscripten_run_script_int(b"""
  try { const request = new XMLHttpRequest(); request.open('GET', '${url}', false); request.send(); 1 }
  catch (error) { error.name === 'NetworkError' ? 2 : 3 }"""))`,
    });
    expect((await sandbox.run('python try.py')).stdout).toBe(
      'ConnectionRefusedError\nURLError\nModuleNotFoundError\nModuleNotFoundError\n2\n',
    );
    expect(connections).toBe(0);
    await page.evaluate((address) => fetch(address, { mode: 'no-cors' }).catch(() => {}), url);
    expect(connections, 'the listener does hear the page').toBeGreaterThan(0);
    listener.close();
  });

  await test.step('deny rules hold for files, imports and children', async () => {
    await sandbox.load({ '.env': 'KEY=1', 'hidden.py': 'print("imported")', 'kept.txt': 'kept' });
    expect((await sandbox.run('ln -s .env link; python -c "import hidden"')).stdout).toBe('imported\n');
    const denyRules = [
      ...['.env', 'hidden.py'].map((path) => ({ path, read: true, write: true, reason: 'secret' })),
      { path: 'kept.txt', read: false, write: true, reason: 'frozen' },
      { command: 'touch *', read: false, write: false, reason: 'no touching' },
    ];
    const script = `python - <<'E'
import os, subprocess
for attempt in ("open('.env')", "open('link')", "import hidden", "open('kept.txt', 'a')", "os.remove('kept.txt')",
                "os.rename('.env', 'shown')", "subprocess.check_output(['cat', '.env'])", "subprocess.check_call(['touch', 'x'])"):
    try: exec(attempt)
    except Exception as error: print(type(error).__name__)
E`;
    const { stdout } = await sandbox.run(script, { denyRules });
    expect(stdout).toBe('PermissionError\n'.repeat(6) + 'CalledProcessError\n'.repeat(2));
  });

  await test.step('what cannot work says so', async () => {
    for (const [code, line] of [
      ['import os; os.fork()', 'cannot fork'],
      ['import multiprocessing as m; m.Process(args=[m.Value("i")]).start()', 'cannot share memory'],
      ['import os; os.link("a", "b")', 'no hard links'],
      ['import socket; socket.gethostbyname("prices.invalid")', 'no network'],
    ]) {
      expect(await sandbox.run(`python -c '${code}'`)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(line),
      });
    }
  });

  await test.step('Stop ends a busy loop, and what it wrote is kept', async () => {
    await page.evaluate(async () => {
      const { process, printed, result } = await start(
        `python -uc 'open("made", "w").write("yes"); print("spinning"); 10 ** 10 ** 9'`,
      );
      await printed('spinning');
      await process.kill();
      await result;
    });
    expect((await sandbox.run(`python -c 'print(open("made").read())'`)).stdout).toBe('yes\n');
  });

  await test.step('the terminal has the prompt, input() and Ctrl-C', async () => {
    await page.evaluate(async () => {
      window.shown = '';
      window.terminal = await (
        await ready
      ).openTerminal({ cols: 99, rows: 24, onOutput: (text) => (shown += text) });
    });
    for (const [keys, answer] of [
      ['python\r', /Python 3\.14[^]*>>> $/],
      ['import os; name = input("Name? ")\r', /\nName\? $/],
      ['Ada\rprint(name * 2, os.get_terminal_size().columns)\r', /AdaAda 99\s+>>> $/],
      ['\x04', /\$\S* $/],
      [`python -c 'print(6 * 7)\rwhile True: pass'\r`, /\n42\s+$/],
      ['\x03', /KeyboardInterrupt[^]*\$/],
    ]) {
      await page.evaluate((typed) => terminal.write(typed), keys);
      await expect.poll(() => page.evaluate(() => shown)).toMatch(answer);
    }
  });
});

const FRAMEWORKS = `flask==3.1.3 blinker==1.9.0 click==8.5.1 itsdangerous==2.2.0 jinja2==3.1.6 werkzeug==3.1.9
  fastapi==0.169.1 annotated-doc==0.0.7 annotated-types==0.8.0 anyio==4.16.0 idna==3.22 opentelemetry-api==1.46.2
  pydantic==2.14.4 pydantic-core==2.50.5 starlette==1.11.2 typing-extensions==4.16.0 typing-inspection==0.4.5
  uvicorn==0.58.0 h11==0.16.0 httpx==0.29.0 httpcore==1.0.9 certifi==2026.10.19.post1`.split(/\s+/);

const SERVERS = {
  'app.py': `from flask import Flask, request
app = Flask(__name__)
@app.get("/")
def home():
    return "<title>Flask</title>"
@app.post("/total")
def total():
    return {"total": sum(request.json)}
if __name__ == "__main__":
    app.run(debug=True)`,
  'main.py': `from fastapi import FastAPI
from fastapi.responses import HTMLResponse
app = FastAPI()
@app.get("/")
def home():
    return HTMLResponse("<title>FastAPI</title>")
@app.post("/total")
def total(prices: list[int]):
    return {"total": sum(prices)}`,
  'test_apps.py': `import os
from fastapi.testclient import TestClient
import app, main
def test_flask():
    assert app.app.test_client().post("/total", json=[1, 2]).json == {"total": 3}
def test_fastapi():
    assert TestClient(main.app).post("/total", json=["x"]).status_code == 422
def test_capture(tmp_path, capfd):
    os.system(f"echo kept > {tmp_path}/file; echo shown")
    assert (tmp_path / "file").read_text() + capfd.readouterr().out == "kept\\nshown\\n"
def test_failure():
    print("a clue")
    assert [1, 2] == [1, 3]`,
};

test('pytest runs with its defaults, and Flask and FastAPI answer curl and the preview, and reload', async ({
  page,
  pagesUrl,
}) => {
  test.setTimeout(400_000);
  const sandbox = await openEmbedded(page, pagesUrl);
  const packages = [
    ...publishedWheels([...PYTEST, ...FRAMEWORKS]),
    ...publishedSources(['markupsafe==3.0.3']),
  ];
  await loadWithPackages(sandbox, SERVERS, packages);

  const tests = await sandbox.run('pytest');
  expect(tests.stdout, tests.stderr).toMatch(
    /At index 1 diff: 2 != 3[^]*Captured stdout call -+\na clue[^]* 1 failed, 3 passed/,
  );
  expect(tests.code).toBe(1);

  for (const [title, command, port, file] of [
    ['Flask', 'python app.py', 5000, 'app.py'],
    ['FastAPI', 'uvicorn main:app --reload', 8000, 'main.py'],
  ]) {
    await page.evaluate(async (line) => void (window.server = await start(line)), command);
    const ask = `curl -sf localhost:${port}/total -H 'Content-Type: application/json' -d '[2, 3]' | jq .total`;
    const served = await sandbox.run(`until ${ask} | grep 5; do sleep 0.2; done
      sed -i s/sum/max/ ${file}
      until ${ask} | grep 3; do sleep 0.2; done`);
    expect(served.stdout, served.stderr).toBe('5\n3\n');
    const opening = { action: 'open', source: port, path: '/', visit: title };
    const shown = await page.evaluate(async (request) => (await ready).browser.act(request), opening);
    expect(shown.title).toBe(title);
    await page.evaluate(() => server.process.kill());
  }
});

test('Python is downloaded only when it is first used, with progress, and then works offline', async ({
  app,
  page,
}) => {
  const fetched = [];
  let letThrough;
  const held = new Promise((resolve) => (letThrough = resolve));
  function intercept({ url }, response) {
    fetched.push(url);
    return url.endsWith('.bin') ? held.then(() => void response.end(readFileSync(`dist${url}`))) : undefined;
  }
  const host = await serveFolder({ root: 'dist', port: 0, intercept });
  const ofPython = () => fetched.filter((url) => /sandbox-python|python.*\.bin/.test(url));

  await page.goto(host.url);
  await expect(page.getByText('now works offline')).toBeVisible();
  await page.evaluate(() => navigator.serviceWorker.ready);
  expect(ofPython()).toEqual([]);

  async function playShop(whileStarting?) {
    await page.getByRole('link', { name: /The shop in Python/ }).click();
    await whileStarting?.();
    await expect(app.conversation).toContainText('2 of 3 tests pass');
    await app.answer('edit_file', 'Allow once');
    await app.finished('3 of 3 tests pass');
    await expect(app.conversation).toContainText('Verified');
  }
  await playShop(async () => {
    await expect(page.getByRole('progressbar', { name: /Downloading Python/ })).toBeVisible();
    letThrough();
  });
  expect(ofPython()).toHaveLength(2);

  await host.close();
  await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
  await page.goto(host.url);
  await playShop();
});
