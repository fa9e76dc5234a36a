import { afterEach, expect, test, vi } from 'vitest';
import { connect } from '../../../common/rpc';
import { connectSandbox, exposeSandbox } from '../../../src/sandbox/remote';

const channels = [];
afterEach(() => channels.splice(0).forEach((channel) => channel.port1.close()));

const info = { runtime: 'embedded', network: 'closed', abilities: 'None.' };

async function connected(parts) {
  const channel = new MessageChannel();
  channels.push(channel);
  exposeSandbox({ info, files: {}, ports: {}, dispose: async () => {}, ...parts }, channel.port1);
  return { sandbox: await connectSandbox(channel.port2), channel };
}

test('all output arrives in order, and before the exit code', async () => {
  const { sandbox } = await connected({
    async spawn(_, { onOutput }) {
      onOutput('stdout', Uint8Array.of(0));
      const wait = async () => {
        for (let n = 1; n < 200; n++) onOutput(n % 2 ? 'stderr' : 'stdout', Uint8Array.of(n));
        return 3;
      };
      return { wait };
    },
  });
  const seen = [];
  const process = await sandbox.spawn('x', { onOutput: (_, bytes) => seen.push(bytes[0]) });
  expect(await process.wait()).toBe(3);
  expect(seen).toEqual([...Array(200).keys()]);
  expect(await process.wait()).toBe(3);
  await process.kill();
});

test('a command gets only the callbacks that its caller has, with their answers and errors', async () => {
  const got = [];
  const { sandbox } = await connected({
    async spawn(_, { mayStart, fetchPackage }) {
      got.push(
        await mayStart?.(['rm', 'x'], 'src'),
        await fetchPackage?.({}).catch((error) => error.message),
      );
      return { wait: async () => 0 };
    },
  });
  await sandbox.spawn('x', { onOutput() {} });
  await sandbox.spawn('x', {
    onOutput() {},
    mayStart: async (argv, cwd) => `no ${argv} in ${cwd}`,
    fetchPackage: () => Promise.reject(new Error('denied')),
  });
  expect(got).toEqual([undefined, undefined, 'no rm,x in src', 'denied']);
});

test('a command that has ended may start nothing more', async () => {
  let host;
  const spawn = async (_, options) => ((host = options), { wait: async () => 0 });
  const { sandbox } = await connected({ spawn });
  const allowing = {
    onOutput() {},
    mayStart: async () => undefined,
    fetchPackage: async () => Uint8Array.of(1),
  };
  await (await sandbox.spawn('x', allowing)).wait();
  expect(await host.mayStart(['rm'], '')).toMatch('has ended');
  await expect(host.fetchPackage({})).rejects.toThrow('has ended');
});

test('a terminal gets its size, its keys and one close', async () => {
  const heard = [];
  const hear = async (what = 'close') => void heard.push(what);
  const { sandbox } = await connected({
    async openTerminal({ cols, rows, onOutput }) {
      onOutput(`${cols} by ${rows}`);
      return { write: hear, resize: hear, close: hear };
    },
  });
  const terminal = await sandbox.openTerminal({ cols: 80, rows: 24, onOutput: hear });
  await Promise.all([terminal.write('ls'), terminal.resize({ cols: 1, rows: 2 }), terminal.close()]);
  await Promise.all([terminal.close(), terminal.write('late')]);
  expect(heard).toEqual(['80 by 24', 'ls', { cols: 1, rows: 2 }, 'close']);
});

test('an error keeps its name and message', async () => {
  const { sandbox } = await connected({ files: { apply: () => Promise.reject(new RangeError('Too big.')) } });
  await expect(sandbox.files.apply([])).rejects.toMatchObject({ name: 'RangeError', message: 'Too big.' });
});

test('a view is sent without the rest of its buffer', async () => {
  const apply = vi.fn();
  const { sandbox } = await connected({ files: { apply } });
  const bytes = new Uint8Array(1000).subarray(10, 13);
  await sandbox.files.apply([{ path: 'a', node: { kind: 'file', bytes, executable: false } }]);
  expect(apply.mock.calls[0][0][0].node.bytes.buffer.byteLength).toBe(3);
});

test('disposing closes the port, and fails what still waits', async () => {
  const { sandbox, channel } = await connected({
    spawn: async () => ({ wait: () => new Promise(() => {}) }),
  });
  const process = await sandbox.spawn('x', { onOutput() {} });
  const closed = new Promise((resolve) => channel.port1.addEventListener('close', resolve));
  await sandbox.dispose();
  await closed;
  await expect(process.wait()).rejects.toThrow('The sandbox was closed.');
  await expect(sandbox.files.list('')).rejects.toThrow('The sandbox was closed.');
});

test('the far side can call the listed methods and reach nothing else', async () => {
  const { sandbox, channel } = await connected({ files: { list: async () => [] } });
  await sandbox.files.list('');
  await expect(connect(channel.port2).peer.toString()).rejects.toThrow('There is no call');
});
