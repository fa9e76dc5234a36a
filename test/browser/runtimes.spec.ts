import { existsSync } from 'node:fs';
import { serveFolder } from '../../src/cli/static-server';
import { test as base, expect } from '../support/browser';
import { startStandIn } from '../support/stand-in/host';
import { startOnePackageRegistry } from '../support/stand-in/registry';

const test = base.extend({
  host: async ({ page, pagesUrl }, use) => {
    const registry = await startOnePackageRegistry();
    const host = await startStandIn({ registry: registry.url });
    await host.serve(page);
    await page.goto(`${pagesUrl}runtimes.html`);
    await use(host);
    await page.close();
    host.close();
    registry.close();
  },
});

const boot = (page, choice, options) =>
  page.evaluate(async (args) => (window.sandbox = await window.boot(...args)).info, [choice, options]);
const run = (page, command) => page.evaluate((line) => window.kit.run(window.sandbox, line), command);
const running = (machine) =>
  [...machine.processes.values()].filter(({ child }) => child.exitCode === null && child.signalCode === null);

test.describe('WebContainer, on the stand-in host', () => {
  test('auto boots it with the client key, and real npm installs a package whose binary then runs', async ({
    page,
    host,
  }) => {
    expect(await boot(page, 'auto', { webContainerKey: 'wc_key' })).toMatchObject({
      runtime: 'webcontainer',
      network: 'open',
    });
    expect(host.loads[0].get('client_id')).toBe('wc_key');

    const result = await run(
      page,
      'echo {} > package.json && npm install --silent shout && npx shout hi | rev',
    );
    expect(result).toEqual({ code: 0, stdout: 'IH\n', stderr: '' });
    const changes = await page.evaluate(() => window.sandbox.files.takeChanges());
    const nodeAt = (path) => changes.find((change) => change.path === path)?.node;
    expect(nodeAt('package-lock.json').kind).toBe('file');
    expect(nodeAt('node_modules/.bin/shout')).toEqual({ kind: 'symlink', target: '../shout/cli.js' });
    expect(nodeAt('node_modules/shout/cli.js').executable).toBe(true);
  });

  test('the next session finds no file, process or port of the last', async ({ page, host }) => {
    await boot(page, 'webcontainer');
    await page.evaluate(async () => {
      const command = `touch mine /tmp/mine; node -e "require('http').createServer().listen(0)"`;
      await new Promise((onListen) => window.kit.start(window.sandbox, command, { onListen }));
    });
    await boot(page, 'webcontainer');
    expect(await run(page, 'ls -A . | wc -l; ls /tmp/mine')).toMatchObject({ code: 2, stdout: '0\n' });
    expect(await page.evaluate(() => new Promise((resolve) => window.sandbox.ports.watch(resolve)))).toEqual(
      [],
    );
    expect(existsSync(host.machines[0].base)).toBe(false);
    await expect.poll(() => running(host.machines[0])).toEqual([]);
    await expect(page.locator('iframe[src*=headless]')).toHaveCount(1);
  });

  test("a program in the terminal gets the container's own terminal, with its keys and size", async ({
    page,
    host,
  }) => {
    await boot(page, 'webcontainer');
    await page.evaluate(async () => {
      const screen = new window.kit.Watched('');
      const shows = (text) => screen.until((all) => all.includes(text));
      const terminal = await window.sandbox.openTerminal({
        cols: 90,
        rows: 20,
        onOutput: (text) => screen.set(screen.value + text),
      });
      await terminal.write(
        `node -e "console.log(6 * 7); process.stdin.on('data', (n) => console.log(n * 3))"\r`,
      );
      await shows('42');
      await terminal.resize({ cols: 120, rows: 40 });
      await terminal.write('111\r');
      await shows('333');
      window.terminal = terminal;
    });
    const programs = () => running(host.machines[0]).filter(({ argv }) => argv[1] === '-e');
    expect(programs().map(({ terminal }) => terminal)).toEqual([{ cols: 120, rows: 40 }]);
    await page.evaluate(() => window.terminal.close());
    await expect.poll(programs).toEqual([]);
  });

  test('a stuck shell and a runaway file are ended, and the next command works', async ({ page, host }) => {
    await boot(page, 'webcontainer');
    await page.evaluate(async () => {
      window.stuck = await window.kit.start(window.sandbox, 'echo up; sleep 600');
      await window.stuck.output.until(({ stdout }) => stdout !== '');
    });
    // The newest shell is the spare, and the one before it the command's. Suspended, it answers nothing, as in a bad regex.
    const { child } = running(host.machines[0])
      .filter(({ argv }) => argv[2] === 'shell')
      .at(-2);
    child.kill('SIGSTOP');
    expect(await page.evaluate(() => window.stuck.process.kill().then(window.stuck.process.wait))).toBe(137);

    const grown = await run(
      page,
      `node -e "fs.writeFileSync('big', ''); fs.truncateSync('big', 2 ** 27); setInterval(() => {}, 1000)"`,
    );
    expect(grown).toMatchObject({
      code: 137,
      stderr: expect.stringContaining('A file may hold at most 64 MB'),
    });
    expect(await run(page, 'rm big; echo fine')).toMatchObject({ code: 0, stdout: 'fine\n' });
    // The file server, and the spare shell.
    await expect.poll(() => running(host.machines[0]).length).toBe(2);
  });
});

test('the conformance suite fails a WebContainer that cannot kill a loop', async ({ page, host }) => {
  host.mode = 'unkillable';
  await boot(page, 'webcontainer');
  const { problem } = await page.evaluate(async () => {
    const checks = window.CHECKS.filter(({ name }) => name.includes('endless loop'));
    return (await window.runChecks(window.sandbox, checks).next()).value;
  });
  expect(problem).toBe('`node spin.js` outlived its kill');
});

test.describe('auto falls back to the embedded runtime, and says why', () => {
  const fellBack = (reason) => ({
    runtime: 'embedded',
    network: 'closed',
    fallbackReason: expect.stringMatching(reason),
  });

  test('when the host cannot be reached', async ({ page, host }) => {
    host.close();
    expect(await boot(page, 'auto')).toMatchObject(fellBack('could not be reached'));
    expect(await run(page, 'node -p 1+1')).toMatchObject({ code: 0, stdout: '2\n' });
  });

  test('when the host rejects the key', async ({ page, host }) => {
    host.mode = 'rejecting';
    expect(await boot(page, 'auto', { webContainerKey: 'wc_key' })).toMatchObject(
      fellBack(/host, [\d.:]+, rejected the key/),
    );
  });

  test('when the host hangs, and without a second wait after a reload', async ({ page, host }) => {
    host.mode = 'hanging';
    await page.clock.install();
    const booted = boot(page, 'auto');
    await expect.poll(() => host.loads.length).toBeGreaterThan(0);
    await page.clock.fastForward(20_000);
    expect(await booted).toMatchObject(fellBack('did not start within 20 seconds'));

    await page.reload();
    expect(await boot(page, 'auto')).toMatchObject(fellBack('did not start within 20 seconds'));
    await expect(page.locator('iframe[src*=headless]')).toHaveCount(0);
  });

  test('when the host refuses or is broken, until choosing it works', async ({ page, host }) => {
    host.mode = 'broken';
    expect(await boot(page, 'auto')).toMatchObject(fellBack('failed its self-check'));
    host.mode = 'refusing';
    await expect(boot(page, 'webcontainer')).rejects.toThrow(
      'refused to start: This origin is not licensed.',
    );
    host.mode = 'working';
    expect(await boot(page, 'webcontainer')).toMatchObject({ runtime: 'webcontainer' });
  });

  test('at once when the page is not isolated', async ({ page, host }) => {
    const plain = await serveFolder({ root: '.cache/pages', port: 0, headers: {} });
    await page.goto(`${plain.url}runtimes.html`);
    expect(await boot(page, 'auto')).toMatchObject(fellBack('cross-origin isolated'));
    expect(host.loads).toEqual([]);
    await plain.close();
  });
});
