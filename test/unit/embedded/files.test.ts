import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { encode } from '../../../runtime/kernel/bytes';
import { FileSystem } from '../../../runtime/files/file-system';
import { Volume } from '../../../runtime/files/volume';
import { workOfChanges } from '../../../src/cli/page/send-work';
import { KnownFiles } from '../../../src/sandbox/embedded/known-files';
import { checkCall } from '../../../runtime/kernel/supervisor/check-call';
import { Replica } from '../../../runtime/kernel/supervisor/replica';
import { Workspace } from '../../../runtime/kernel/supervisor/workspace';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function contents(volume) {
  const all = {};
  volume.walk('/workspace', (path, inode) => {
    all[path] = inode.kind === 'file' ? Buffer.from(inode.bytes).toString() : inode.kind;
  });
  return all;
}

const path = fc
  .array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 3 })
  .map((names) => `/workspace/${names.join('/')}`);
const operation = fc.oneof(
  fc.tuple(path, fc.string({ maxLength: 2 })).map(([at, text]) => ['write', at, encode(text)]),
  fc.tuple(path, fc.string({ maxLength: 2 })).map(([at, text]) => ['append', at, encode(text)]),
  path.map((at) => ['makeFolders', at]),
  path.map((at) => ['remove', at, true]),
  fc.tuple(path, path).map(([from, to]) => ['move', from, to]),
);

function attempt(files, [name, ...args]) {
  try {
    files[name](...args);
  } catch (error) {
    if (!error.code) throw error;
  }
}

/** A worker whose messages, each way, wait until the test delivers them. */
function connectWorker(master) {
  const [up, down] = [[], []];
  const volume = new Volume();
  const replica = new Replica(master, (given) => {
    const writes = structuredClone(given);
    return new Promise((confirm) =>
      down.push(() => {
        for (const write of writes) volume.apply(write);
        up.push(confirm);
      }),
    );
  });
  master.watchers.add((changed) => replica.touch(changed));
  const files = new FileSystem(volume, {
    publish(write) {
      const copy = structuredClone(write);
      up.push(() => replica.accept(copy));
    },
  });
  return { volume, files, up, down, replica };
}

test('copies of the files agree in the end, however writes and deltas cross', async () => {
  const step = fc.tuple(
    fc.integer({ min: 0, max: 1 }),
    fc.oneof(operation, fc.constantFrom('up', 'down', 'flush')),
  );
  const property = fc.asyncProperty(fc.array(step, { maxLength: 40, size: 'max' }), async (steps) => {
    const { volume } = new Workspace(() => {});
    const workers = [connectWorker(volume), connectWorker(volume)];
    for (const worker of workers) worker.down.shift()();
    for (const [who, action] of steps) {
      const worker = workers[who];
      if (action === 'flush') worker.replica.flush();
      else if (typeof action === 'string') await worker[action].shift()?.();
      else attempt(worker.files, action);
    }
    for (let round = 0; round < 4; round++) {
      for (const { up, down, replica } of workers) {
        while (up.length > 0) await up.shift()();
        replica.flush();
        while (down.length > 0) down.shift()();
      }
    }
    for (const worker of workers) {
      expect(contents(worker.volume)).toEqual(contents(volume));
      expect([worker.volume.paths, worker.volume.bytes]).toEqual([volume.paths, volume.bytes]);
    }
  });
  const [a, b] = ['/workspace/a', '/workspace/b'];
  const movedWhileEmptied = [
    ...[
      [1, ['makeFolders', a]],
      [1, ['write', `${a}/a`, encode('')]],
      [1, ['makeFolders', b]],
    ],
    ...[
      [0, ['makeFolders', a]],
      [0, ['remove', a, true]],
      [0, ['makeFolders', a]],
    ],
    ...[
      [1, ['move', a, `${b}/a`]],
      [1, 'up'],
      [1, 'up'],
      [1, 'up'],
    ],
  ];
  await fc.assert(property, { seed: 1, numRuns: 600, examples: [[movedWhileEmptied]] });
});

test('the files it began with, and the changes that the page takes, are enough to rebuild the workspace', async () => {
  const batches = fc.array(fc.array(operation), { maxLength: 4 });
  const property = fc.asyncProperty(fc.array(operation), batches, async (beginning, later) => {
    const [workspace, rebuilt] = [0, 1].map(() => new Workspace(() => {}));
    const files = new FileSystem(workspace.volume);
    for (const action of beginning) attempt(files, action);
    const given = workspace.takeChanges();
    const known = KnownFiles.of(given);
    for (const batch of later) {
      for (const action of batch) attempt(files, action);
      known.record(workspace.takeChanges());
    }
    for await (const batch of known.batches()) rebuilt.add(batch);
    expect(contents(rebuilt.volume)).toEqual(contents(workspace.volume));
    expect(rebuilt.takeChanges()).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("the command line's page tells what was written and deleted from the names alone of what it was given", () => {
  const property = fc.property(fc.array(operation), fc.array(operation), (beginning, later) => {
    const workspace = new Workspace(() => {});
    const files = new FileSystem(workspace.volume);
    const paths = () => workspace.list('').map(({ path }) => path);
    for (const action of beginning) attempt(files, action);
    workspace.takeChanges();
    const given = paths();
    for (const action of later) attempt(files, action);
    const { written, deleted } = workOfChanges(given, workspace.takeChanges());
    expect(deleted).toEqual(given.filter((path) => !paths().includes(path)));
    expect(written.map(({ path }) => path)).toEqual(
      expect.arrayContaining(paths().filter((path) => !given.includes(path))),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('the supervisor refuses writes that a sound worker never sends', () => {
  const entry = { kind: 'file', bytes: encode(''), mode: 0o644, mtimeMs: 0 };
  expect(() => checkCall('copyWrite', [{ op: 'put', path: '/workspace/a', entry }])).not.toThrow();
  for (const bad of [
    '/workspace/../a',
    '/workspace//a',
    '/workspace/a/',
    'a',
    '/workspace',
    '/workspace/a\0',
  ]) {
    expect(() => checkCall('copyWrite', [{ op: 'put', path: bad, entry }]), bad).toThrow('malformed');
  }
  expect(() =>
    checkCall('copyWrite', [{ op: 'put', path: '/a', entry: { ...entry, bytes: 'text' } }]),
  ).toThrow('malformed');
  expect(() => checkCall('constructor', [])).toThrow('malformed');
});
