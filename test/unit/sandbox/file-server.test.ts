import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { file, link } from '../../../src/sandbox/conformance/check';
import { LIMITS } from '../../../src/sandbox/sandbox';
import { createFileServer } from '../../../src/sandbox/webcontainer/helper/file-server';

let base, root, fileServer;
beforeEach(async () => {
  base = fs.mkdtempSync(join(tmpdir(), 'files-'));
  root = join(base, 'workspace');
  fileServer = createFileServer(root);
  await fileServer.reset([]);
});
afterEach(() => fs.rmSync(base, { recursive: true }));

const changed = async () =>
  (await fileServer.takeChanges()).map(({ path, node }) => `${path} ${node?.kind ?? 'gone'}`);

test('an edit of the same size, straight after the last, is never missed', async () => {
  for (let n = 0; n < 10; n++) {
    fs.writeFileSync(join(root, 'a'), String(n));
    expect(await changed()).toEqual(['a file']);
  }
});

test('packages are visited only when something in them moved, and are not lost meanwhile', async () => {
  await fileServer.reset([file('a/node_modules/p/node_modules/q/i.js', 'old')]);
  fs.writeFileSync(join(root, 'a/node_modules/p/node_modules/q/i.js'), 'new');
  expect(await changed()).toEqual([]);
  await fileServer.survey(true);
  expect(await changed()).toEqual(['a/node_modules/p/node_modules/q/i.js file']);
});

test('a folder that became a file is reported before what was in it', async () => {
  await fileServer.reset([file('a/b', '')]);
  await fileServer.apply([file('a', '')]);
  expect(await changed()).toEqual(['a file', 'a/b gone']);
});

test('nothing is read, written or removed through a link that leads out', async () => {
  fs.writeFileSync(join(base, 'outside'), 'kept');
  await fileServer.apply([link('up', '..')]);
  expect(await fileServer.read('up/outside')).toBeUndefined();
  expect(await fileServer.list('up')).toEqual([]);
  await fileServer.apply([{ path: 'up/outside', node: null }, file('up/outside', 'changed')]);
  expect(fs.readFileSync(join(base, 'outside'), 'utf8')).toBe('kept');
});

test('a link to /workspace works in the container, and reads back as it was given', async () => {
  await fileServer.apply([file('a', 'text'), link('b', '/workspace/a')]);
  expect(fs.readFileSync(join(root, 'b'), 'utf8')).toBe('text');
  expect(await fileServer.read('b')).toEqual({ kind: 'symlink', target: '/workspace/a' });
});

test('what is there already counts towards a limit, and a refusal changes nothing', async () => {
  await fileServer.apply([file('first', '')]);
  const more = Array.from({ length: LIMITS.paths }, (_, index) => file(String(index), ''));
  await expect(fileServer.apply(more)).rejects.toThrow('at most 150,000 paths. Nothing was changed.');
  expect(fs.readdirSync(root)).toEqual(['first']);
});
