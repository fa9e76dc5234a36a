import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { serveFolder } from '../../src/cli/static-server';
import { expect, test } from '../support/browser';
import { start } from '../support/cli';
import { makeFolder, removeFolders } from '../support/disk';

test.afterAll(removeFolders);

/** Inside the checkout, `tabwright` is the built package itself. test/package installs it elsewhere. */
function runProgram(source, env = {}) {
  const { outputDir } = test.info();
  mkdirSync(outputDir, { recursive: true });
  writeFileSync(join(outputDir, 'program.mjs'), source);
  return start(process.execPath, [join(outputDir, 'program.mjs')], {
    env: { FORCE_COLOR: undefined, ...env },
  }).done;
}

test('a program written for the first release does as it did', async () => {
  const { code } = transformSync(readFileSync('test/frozen/library-1.ts', 'utf8'), { loader: 'ts' });
  const { stdout, stderr } = await runProgram(code);
  expect(stderr).toBe('');
  expect(stdout).toBe(readFileSync('test/frozen/library-1.out', 'utf8'));
});

test('tabwright/node runs commands on a copy without the secrets, and lets the program end', async () => {
  const dir = makeFolder({ 'a.txt': 'one', '.env': 'KEY=hunter2' });
  const { code, stdout, stderr } = await runProgram(`
    import { openSandbox } from 'tabwright/node';
    const sandbox = await openSandbox({ dir: ${JSON.stringify(dir)} });
    const command = await sandbox.spawn('cat - >> a.txt; ls -A; exit 3', {
      stdin: 'open',
      onOutput: (_, bytes) => process.stdout.write(bytes),
    });
    await command.write(Buffer.from([0, 255]));
    await command.endInput();
    console.log(await command.wait(), sandbox.withheld, [...(await sandbox.files.read('a.txt')).bytes].join());
    await sandbox.dispose();
    await sandbox.files.read('a.txt').catch(({ message }) => console.log(message));
    console.log(process.listenerCount('SIGINT'));
  `);
  expect(stderr).toBe('');
  expect(stdout).toBe("a.txt\n3 [ '.env' ] 111,110,101,0,255\nThe sandbox was closed.\n0\n");
  expect(code).toBe(0);
  expect(readFileSync(join(dir, 'a.txt'), 'utf8')).toBe('one');
});

test('tabwright/node says why it cannot open a sandbox', async () => {
  const source = `
    import { openSandbox } from 'tabwright/node';
    for (const dir of ['nowhere', undefined]) await openSandbox({ dir }).catch(({ message }) => console.log(message));
  `;
  const { code, stdout } = await runProgram(source, { CHROME_PATH: '/no/chromium' });
  expect(stdout).toMatch(/^There is no folder nowhere.*\nCHROME_PATH is \/no\/chromium/);
  expect(code).toBe(0);
});

test('someone’s own page runs the agent on tabwright/browser, with deny rules kept and no storage in reach', async ({
  page,
}) => {
  const imports = { zod: '/node_modules/zod/index.js' };
  const html = `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>`;
  const server = await serveFolder({
    root: '.',
    port: 0,
    intercept: ({ url }, response) =>
      url === '/own/page'
        ? Promise.resolve(void response.setHeader('content-type', 'text/html').end(html))
        : undefined,
    headers: {},
  });
  await page.goto(`${server.url}own/page`);
  const { answer, origins } = await page
    .evaluate(async (program) => {
      const { codingTools, createAgent, scriptedModel } = await import('/lib/harness/index.js');
      const { openSandbox } = await import('/lib/browser/index.js');
      const sandbox = await openSandbox({ files: { 'src/a.js': program, 'private.txt': '' } });
      const model = scriptedModel(({ last }) =>
        last.role === 'user'
          ? { calls: [{ name: 'bash', arguments: { command: 'node src/a.js' } }] }
          : { text: last.text },
      );
      const settings = { mode: 'auto', rules: [{ effect: 'deny', tool: 'read_file', path: 'private.txt' }] };
      return createAgent({ model, sandbox, tools: codingTools(), settings }).run('Go.');
    }, "console.log(6 * 7); require('fs').readFile('private.txt', (error) => console.log(error?.code))")
    .then(async ({ answer }) => ({
      answer,
      origins: await Promise.all(page.frames().map((frame) => frame.evaluate(() => origin))),
    }))
    .finally(server.close);
  expect(answer).toBe('42\nEACCES\n[exit code 0]');
  expect(origins.at(-1)).toBe('null');
});
