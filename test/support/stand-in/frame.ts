// The page at /headless. The client's own copy of Comlink is 4.3.0, whose messages later versions do not read.
import { expose, proxy } from 'comlink-webcontainer';

const tab = crypto.randomUUID();
const handlers = new Set();
const events = new EventSource(`/events?tab=${tab}`);
events.onmessage = ({ data }) => {
  const event = JSON.parse(data);
  for (const handle of handlers) handle(event);
};

async function post(machine, method, ...args) {
  const response = await fetch('/call', {
    method: 'POST',
    body: JSON.stringify({ tab, machine, method, args }),
  });
  const { value, error } = await response.json();
  if (error) throw new Error(error);
  return value;
}

const fromBase64 = (text) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0));

const toBase64 = (data) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(',')[1] ?? '');
    reader.readAsDataURL(new Blob([data]));
  });

async function build(options) {
  const machine = await post(undefined, 'build', options);
  const call = (...args) => post(machine, ...args);
  const on = (type, listener) => {
    const handle = (event) => event.machine === machine && event.type === type && listener(event);
    handlers.add(handle);
    return () => void handlers.delete(handle);
  };
  let lastId = 0;

  // Like the real one, it has no stat, chmod or readlink.
  const fs = {
    async readFile(path, encoding) {
      const bytes = fromBase64(await call('readFile', path));
      return encoding ? new TextDecoder().decode(bytes) : bytes;
    },
    writeFile: async (path, data) => call('writeFile', path, await toBase64(data)),
    mkdir: (path, settings) => call('mkdir', path, settings),
    rm: (path, settings) => call('rm', path, settings),
    watch: (_path, _settings, listener) =>
      proxy({
        close: on('watch', async ({ paths }) => {
          // One at a time: this Comlink takes quadratic time over calls that are under way together.
          for (const path of paths) await listener('change', path);
        }),
      }),
  };

  return proxy({
    fs: () => proxy(fs),
    previewScript: () => undefined,
    setPreviewScript: (script) => call('setPreviewScript', script),
    runtimeInfo: () => call('runtimeInfo'),
    loadFiles: (bytes, { mountPoints = '' }) =>
      call('loadFiles', JSON.parse(new TextDecoder().decode(bytes)), mountPoints),
    on: (type, listener) => proxy(on(type, ({ args }) => listener(...args))),
    teardown: () => call('teardown'),
    async run(settings, _stdout, _stderr, output) {
      const id = ++lastId;
      on('output', (event) => event.id === id && output?.(fromBase64(event.bytes)));
      const onExit = new Promise((resolve) => on('exit', (event) => event.id === id && resolve(event.code)));
      await call('run', id, settings);
      let queue = Promise.resolve();
      const inTurn = (method) => (value) => (queue = queue.then(() => call(method, id, value)));
      return proxy({ onExit, write: inTurn('write'), resize: inTurn('resize'), kill: inTurn('kill') });
    },
  });
}

events.addEventListener(
  'open',
  () => {
    const { port1, port2 } = new MessageChannel();
    expose({ build }, port1);
    parent.postMessage({ type: 'init' }, '*', [port2]);
  },
  { once: true },
);
