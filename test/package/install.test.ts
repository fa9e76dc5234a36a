import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { start } from '../support/cli';
import { inTurn, startEndpoint } from '../support/endpoint';

/** npm's own variables would point the inner npm at this checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|INIT_CWD|NODE_ENV)/.test(name)),
);
const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd, env })).stdout;

const FAILING_PROJECT = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
  'sum.js': 'export const sum = (a, b) => a - b;',
  'sum.test.js': `import assert from 'node:assert';
    import test from 'node:test';
    import { sum } from './sum.js';
    test('adds', () => assert.equal(sum(1, 2), 3));`,
};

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

  // The manual's own examples, which also have to pass the type checker.
  const [coding, example] = [...readFileSync('docs/library.md', 'utf8').matchAll(/```js\n(.*?)```/gs)].map(
    ([, code]) => code,
  );
  const runExample = (code, { url, model }) => {
    writeFileSync(
      join(folder, 'agent.js'),
      code.replace('http://localhost:11434/v1', url).replace('qwen3', model),
    );
    return run(folder, process.execPath, 'agent.js');
  };
  expect(await runExample(example, endpoint)).toContain('Result: 3');

  for (const [path, text] of Object.entries(FAILING_PROJECT))
    writeFileSync(join(folder, 'project', path), text);
  const fixer = await startEndpoint(
    inTurn(
      { calls: [{ name: 'edit_file', arguments: { path: 'sum.js', old_text: 'a - b', new_text: 'a + b' } }] },
      { calls: [{ name: 'run_tests', arguments: {} }] },
      { text: 'Fixed.' },
    ),
  );
  onTestFinished(() => fixer.close());
  expect(await runExample(coding, fixer)).toBe('Verified: true\nFixed.\n');
  expect(readFileSync(join(folder, 'project/sum.js'), 'utf8')).toBe(FAILING_PROJECT['sum.js']);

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
      'coding.ts',
      'released.ts',
    );
  writeFileSync(join(folder, 'agent.ts'), example);
  writeFileSync(join(folder, 'coding.ts'), coding);
  writeFileSync(join(folder, 'released.ts'), readFileSync('test/frozen/library-1.ts'));
  await check();
  writeFileSync(join(folder, 'agent.ts'), example.replace('word.split', 'word.nothing'));
  await expect(check()).rejects.toMatchObject({
    stdout: expect.stringContaining("'nothing' does not exist on type 'string'"),
  });
});
