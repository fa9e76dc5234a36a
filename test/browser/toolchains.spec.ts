import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from '@playwright/test';
import { cli } from '../support/cli';
import { makeFolder, removeFolders } from '../support/disk';
import { inTurn, startEndpoint } from '../support/endpoint';
import { startMirror } from '../support/mirror.js';
import {
  copyOfProject,
  installedProject,
  lacking,
  natively,
  PROJECTS,
} from '../support/toolchain-projects.js';

let registry;
test.skip(() => Boolean(lacking()), lacking() || '');
test.beforeAll(async () => (registry = await startMirror()));
test.afterAll(async () => {
  removeFolders();
  await registry?.close();
});
test.describe.configure({ timeout: 400_000 });

for (const { name, checks } of PROJECTS) {
  test(`the ${name} project's own tools run through exec`, async () => {
    // In one sandbox, as loading the project and its substitutes takes longer than most commands.
    const script = checks.map(({ command }) => `(${command}) 2>&1; echo "[exit $?]"`).join('\n');
    const args = ['exec', '--dir', installedProject(name), '--registry', registry.url, script];
    const { stdout, stderr } = await cli(args, { input: '' });
    const parts = stripVTControlCharacters(stdout).split(/\[exit (\d+)\]\n/);
    for (const [index, { command, passes, output }] of checks.entries()) {
      const [printed, code] = parts.slice(2 * index);
      expect.soft(printed, `${command}\n${stderr}`).toMatch(new RegExp(output));
      expect.soft(code === '0', `${command} exits with ${code}\n${printed}`).toBe(passes);
    }
  });
}

test('run --yes --write mends a component test, and the folder still builds and tests natively', async () => {
  const dir = copyOfProject('react', makeFolder());
  const [right, wrong] = ['setItems([...items, text])', "setItems([...items, ''])"];
  const app = join(dir, 'src/App.tsx');
  const mended = readFileSync(app, 'utf8');
  writeFileSync(app, mended.replace(right, wrong));
  natively('npm pkg set scripts.test="vitest run" && git init -q && git add -A', dir);
  const list = 'find node_modules ! -type d -printf "%p %s\\n" | sort';
  const packages = () => natively(list, dir).output.split('\n');
  const before = packages();

  const call = (name, args = {}) => ({ calls: [{ name, arguments: args }] });
  const endpoint = await startEndpoint(
    inTurn(
      call('bash', { command: 'npm install' }),
      call('run_tests'),
      call('edit_file', { path: 'src/App.tsx', old_text: wrong, new_text: right }),
      call('run_tests'),
      { text: 'The new item had no text.' },
    ),
  );
  const { code, stderr } = await cli([
    ...['run', '--dir', dir, '--url', endpoint.url, '--model', endpoint.model],
    ...['--registry', registry.url, '--yes', '--write', 'mend the failing test'],
  ]);
  await endpoint.close();

  expect(stderr).toMatch(/0 passed, 1 failed.*1 passed, 0 failed.*\bVerified/s);
  expect(code).toBe(0);
  expect(readFileSync(app, 'utf8')).toBe(mended);
  expect(natively('git status --porcelain | grep -v "^A "', dir).output).toBe('AM src/App.tsx\n');
  expect(packages()).toEqual(before);
  expect(natively('npm test && npm run build', dir)).toMatchObject({ code: 0 });
});
