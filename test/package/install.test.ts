import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { start } from '../support/cli';
import { startEndpoint } from '../support/endpoint';

/** npm's own variables would point the inner npm at this checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|INIT_CWD|NODE_ENV)/.test(name)),
);
const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd, env })).stdout;

const SOURCES = {
  'npm pack': async (folder) =>
    join(folder, (await run('.', 'npm', 'pack', '--silent', '--pack-destination', folder)).trim()),
  'a git URL': async () =>
    `git+file://${resolve('.')}#${(await run('.', 'git', 'rev-parse', 'HEAD')).trim()}`,
};

test.each(Object.keys(SOURCES))('installed from %s, serve, run and the library work', async (source) => {
  const folder = mkdtempSync(join(tmpdir(), 'tabwright-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  await run(folder, 'npm', 'install', await SOURCES[source](folder));
  const bin = join(folder, 'node_modules/.bin/tabwright');

  const server = start(bin, ['serve', '--port', '0']);
  onTestFinished(() => void server.child.kill());
  await expect.poll(() => server.seen().stdout, { timeout: 30_000 }).toContain('http://');
  expect(await (await fetch(server.seen().stdout.trim())).text()).toContain('<title>Tabwright</title>');

  const endpoint = await startEndpoint(({ last, tools }) => {
    const call = tools.includes('bash')
      ? { name: 'bash', arguments: { command: 'node -p 6*7' } }
      : { name: 'count_letter', arguments: { word: 'strawberry', letter: 'r' } };
    return last.role === 'user' ? { calls: [call] } : { text: `Result: ${last.text}` };
  });
  onTestFinished(() => endpoint.close());
  mkdirSync(join(folder, 'project'));
  expect(
    await run(
      folder,
      bin,
      'run',
      '--dir',
      'project',
      '--url',
      endpoint.url,
      '--model',
      endpoint.model,
      '--yes',
      'Go.',
    ),
  ).toContain('Result: 42');

  // The manual's own example, which also has to pass the type checker.
  const example = /```js\n(.*?)```/s.exec(readFileSync('docs/library.md', 'utf8'))[1];
  writeFileSync(
    join(folder, 'agent.js'),
    example.replace('http://localhost:11434/v1', endpoint.url).replace('qwen3', endpoint.model),
  );
  expect(await run(folder, process.execPath, 'agent.js')).toContain('Result: 3');
  const check = () =>
    run(
      folder,
      resolve('node_modules/.bin/tsc'),
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2023',
      'agent.ts',
    );
  writeFileSync(join(folder, 'agent.ts'), example);
  await check();
  writeFileSync(join(folder, 'agent.ts'), example.replace('word.split', 'word.nothing'));
  await expect(check()).rejects.toMatchObject({
    stdout: expect.stringContaining("'nothing' does not exist on type 'string'"),
  });
});
