import { createContainer } from 'almostnode';

let container;

// The same two calls as test/pages/embedded.ts gives.
Object.assign(window, {
  load(files) {
    container = createContainer({ cwd: '/workspace' });
    for (const [path, { base64 }] of Object.entries(files)) {
      if (!base64) continue;
      container.vfs.mkdirSync(`/workspace/${path}`.replace(/\/[^/]*$/, ''), { recursive: true });
      container.vfs.writeFileSync(`/workspace/${path}`, Uint8Array.fromBase64(base64));
    }
  },
  async run(command) {
    const started = performance.now();
    const { exitCode, stdout, stderr } = await container.run(command, { cwd: '/workspace' });
    return { code: exitCode, stdout, stderr, milliseconds: performance.now() - started };
  },
});
