import { bootEmbedded } from '../../src/sandbox/embedded/index.ts';

const encode = (text) => new TextEncoder().encode(text);

/** A file is given as text, as `{ base64, executable }` or as `{ link }`. */
function nodeOf(content) {
  if (typeof content === 'string') return { kind: 'file', bytes: encode(content), executable: false };
  if (content.link) return { kind: 'symlink', target: content.link };
  return { kind: 'file', bytes: Uint8Array.fromBase64(content.base64), executable: !!content.executable };
}

const ready = bootEmbedded({});

async function start(command, options = {}) {
  const output = { stdout: '', stderr: '' };
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  let heard = () => {};
  const started = performance.now();
  const process = await (
    await ready
  ).spawn(command, {
    ...options,
    onOutput(stream, bytes) {
      output[stream] += decoders[stream].decode(bytes, { stream: true });
      heard();
    },
  });
  return {
    process,
    async printed(text) {
      while (!output.stdout.includes(text)) await new Promise((resolve) => (heard = resolve));
    },
    result: process.wait().then((code) => ({ ...output, code, milliseconds: performance.now() - started })),
  };
}

Object.assign(window, {
  ready,
  encode,
  start,
  run: async (command, options) => (await start(command, options)).result,
  async load(files) {
    const changes = Object.entries(files).map(([path, content]) => ({ path, node: nodeOf(content) }));
    await (await ready).files.reset(changes);
  },
});
