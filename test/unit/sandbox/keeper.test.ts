import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { file, link } from '../../../src/sandbox/conformance/check';
import { LIMITS } from '../../../src/sandbox/sandbox';
import { createKeeper } from '../../../src/sandbox/webcontainer/helper/keeper';

let base, root, keeper;
beforeEach(async () => {
  base = fs.mkdtempSync(join(tmpdir(), 'keeper-'));
  root = join(base, 'workspace');
  keeper = createKeeper(root);
  await keeper.reset([]);
});
afterEach(() => fs.rmSync(base, { recursive: true }));

const changed = async () =>
  (await keeper.takeChanges()).map(({ path, node }) => `${path} ${node?.kind ?? 'gone'}`);

test('an edit of the same size, straight after the last, is never missed', async () => {
  for (let n = 0; n < 10; n++) {
    fs.writeFileSync(join(root, 'a'), String(n));
    expect(await changed()).toEqual(['a file']);
  }
});

test('packages are visited only when something in them moved, and are not lost meanwhile', async () => {
  await keeper.reset([file('a/node_modules/p/node_modules/q/i.js', 'old')]);
  fs.writeFileSync(join(root, 'a/node_modules/p/node_modules/q/i.js'), 'new');
  expect(await changed()).toEqual([]);
  await keeper.survey(true);
  expect(await changed()).toEqual(['a/node_modules/p/node_modules/q/i.js file']);
});

test('a folder that became a file is reported before what was in it', async () => {
  await keeper.reset([file('a/b', '')]);
  await keeper.apply([file('a', '')]);
  expect(await changed()).toEqual(['a file', 'a/b gone']);
});

test('nothing is read, written or removed through a link that leads out', async () => {
  fs.writeFileSync(join(base, 'outside'), 'kept');
  await keeper.apply([link('up', '..')]);
  expect(await keeper.read('up/outside')).toBeUndefined();
  expect(await keeper.list('up')).toEqual([]);
  await keeper.apply([{ path: 'up/outside', node: null }, file('up/outside', 'changed')]);
  expect(fs.readFileSync(join(base, 'outside'), 'utf8')).toBe('kept');
});

test('a link to /workspace works in the container, and reads back as it was given', async () => {
  await keeper.apply([file('a', 'text'), link('b', '/workspace/a')]);
  expect(fs.readFileSync(join(root, 'b'), 'utf8')).toBe('text');
  expect(await keeper.read('b')).toEqual({ kind: 'symlink', target: '/workspace/a' });
});

test('what is there already counts towards a limit, and a refusal changes nothing', async () => {
  await keeper.apply([file('first', '')]);
  const more = Array.from({ length: LIMITS.paths }, (_, index) => file(String(index), ''));
  await expect(keeper.apply(more)).rejects.toThrow('at most 50,000 paths. Nothing was changed.');
  expect(fs.readdirSync(root)).toEqual(['first']);
});
