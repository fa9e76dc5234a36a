import { connect } from '../../../common/rpc.ts';
import { PageBrowser } from '../browser.ts';
import type { BootOptions, Sandbox, SandboxInfo } from '../sandbox.ts';
import { kernelClient, type FrameHolder } from './client.ts';
import { openFrame, type Frame } from './frame.ts';

/** Threads need shared memory, which a browser gives only to an isolated page. */
function infoFor({ isolated }: Frame): SandboxInfo {
  const tools = isolated
    ? 'Vite, Vitest, Jest, tsc and SQLite run'
    : 'Jest and tsc run, and a stand-in runs Vitest tests, but Vite 8 and all else that needs threads cannot';
  const abilities = `The sandbox has bash, git, jq, Node 24, npm, Python 3.14 and pip. ${tools}. Installing packages works; there is no other network.`;
  return { runtime: 'embedded', network: 'closed', abilities };
}

/** Starts the embedded runtime. It needs a document, so it runs on the page's main thread. */
export async function bootEmbedded(options: BootOptions): Promise<Sandbox> {
  const clients = new Set<{ crashed(): void }>();

  function restart(): void {
    browser.endPage();
    const crashed = frame;
    frame = crashed.then(
      (old) => (old.close(new Error('The sandbox crashed.')), openFrame(restart, options.frameUrl)),
    );
    for (const client of clients) client.crashed();
  }

  options.onProgress?.('Starting the embedded runtime');
  let frame: Promise<Frame> = openFrame(restart, options.frameUrl);
  const info = infoFor(await frame);

  const holder: FrameHolder = {
    async openPort() {
      const { port1, port2 } = new MessageChannel();
      (await frame).supervisor.tell.addClient(port1);
      return port2;
    },
    async dispose() {
      browser.close();
      (await frame).close(new Error('The sandbox has been shut down.'));
      own.close();
    },
  };
  const own = kernelClient(info, holder);
  clients.add(own);
  const browser = new PageBrowser(own.sandbox, { holderUrl: options.previewUrl });

  return {
    ...own.sandbox,
    browser,
    share(port, told) {
      own.leaveRecoveryToOthers();
      const hello = (): object => ({ info: told, direct: true, hasBrowser: true });
      clients.add(connect<{ crashed(): void }>(port, { ...holder, ...browser, hello }).tell);
    },
  };
}
