import { connect } from '../../../common/rpc.ts';
import type { BootOptions, Sandbox, SandboxInfo } from '../sandbox.ts';
import { kernelClient, type FrameHolder } from './client.ts';
import { openFrame, type Frame } from './frame.ts';

const INFO: SandboxInfo = {
  runtime: 'embedded',
  network: 'closed',
  abilities:
    'The sandbox has bash, git, jq, npm and Node 20 (TypeScript, Jest and Vitest tests run). ' +
    'It has no network, Python, native addons or bundlers.',
};

/** Starts the embedded runtime. It needs a document, so it runs on the page's main thread. */
export async function bootEmbedded({ onProgress }: BootOptions): Promise<Sandbox> {
  const clients = new Set<{ crashed(): void }>();

  function restart(): void {
    const crashed = frame;
    frame = crashed.then((old) => (old.close(new Error('The sandbox crashed.')), openFrame(restart)));
    for (const client of clients) client.crashed();
  }

  onProgress?.('Starting the embedded runtime');
  let frame: Promise<Frame> = openFrame(restart);
  await frame;

  const holder: FrameHolder = {
    async openPort() {
      const { port1, port2 } = new MessageChannel();
      (await frame).supervisor.tell.addClient(port1);
      return port2;
    },
    async dispose() {
      (await frame).close(new Error('The sandbox has been shut down.'));
      own.close();
    },
  };
  const own = kernelClient(INFO, holder);
  clients.add(own);

  return {
    ...own.sandbox,
    share(port, info) {
      own.leaveRecoveryToOthers();
      const hello = (): object => ({ info, direct: true });
      clients.add(connect<{ crashed(): void }>(port, { ...holder, hello }).tell);
    },
  };
}
