import type { WebContainer } from '@webcontainer/api';
import { messageOf } from '../../../common/errors';
import { PageBrowser } from '../browser';
import type { BootOptions, Sandbox } from '../sandbox';
import { within } from '../within';
import { spawnCommand } from './command';
import { startContainer } from './container';
import { containerFiles } from './files';
import { startHelper } from './helper-link';
import { containerPorts } from './ports';
import { FOLDERS, type FileServer } from './protocol';
import { selfCheck } from './self-check';
import { CLOSED, Shells } from './shells';
import { openTerminal } from './terminal';

const SET_UP_LIMIT_MS = 30_000;

/** There is one container a page, so boots take turns, and each ends the sandbox before it. */
let latest: Promise<Sandbox | undefined> = Promise.resolve(undefined);

export function bootWebContainer(options: BootOptions): Promise<Sandbox> {
  const next = latest.then((last) => last?.dispose()).then(() => boot(options));
  latest = next.catch(() => undefined);
  return next;
}

async function boot({ onProgress, onUnstoppable, webContainerKey }: BootOptions): Promise<Sandbox> {
  onProgress?.('Starting WebContainer');
  const container = await startContainer(webContainerKey || undefined);

  async function setUp(): Promise<Sandbox> {
    onProgress?.('Installing the shell');
    await installHelper(container);
    await installPageScript(container);
    const sandbox = await connect(container, onUnstoppable);
    onProgress?.('Checking that it works');
    await selfCheck(sandbox);
    return sandbox;
  }
  try {
    return await within(SET_UP_LIMIT_MS, setUp(), () => {
      throw new Error(`it did not finish within ${SET_UP_LIMIT_MS / 1000} seconds`);
    });
  } catch (error) {
    container.teardown();
    throw new Error(`WebContainer started, but failed its self-check: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

async function installHelper(container: WebContainer): Promise<void> {
  const { default: sources } = await import('virtual:container-helper');
  for (const folder of Object.values(FOLDERS)) await container.fs.mkdir(folder, { recursive: true });
  const tree = Object.entries(sources).map(([name, contents]) => [name, { file: { contents } }] as const);
  await container.mount(Object.fromEntries(tree), { mountPoint: FOLDERS.helper });
}

/** Lets the app see into each page that the container serves. */
async function installPageScript(container: WebContainer): Promise<void> {
  const { default: bundle } = await import('virtual:preview-hosted');
  const script = `{const APP_ORIGIN=${JSON.stringify(location.origin)};${bundle['hosted.js']}}\n//# sourceURL=tabwright-preview\n`;
  await container.setPreviewScript(script);
}

async function connect(container: WebContainer, onUnstoppable?: () => void): Promise<Sandbox> {
  const shells = new Shells(container, onUnstoppable);
  const fileServer = startHelper<FileServer>(container, 'files');
  await fileServer.ready;
  const workspace = containerFiles(container, fileServer.peer, shells);
  const ports = containerPorts(container, fileServer.peer, (port) => shells.portOpened(port));
  const browser = new PageBrowser({ files: workspace.files, ports }, { urlOf: ports.urlOf });
  let disposed: Promise<void> | undefined;

  container.on('error', ({ message }) => {
    const reason = `WebContainer failed: ${message}`;
    fileServer.end(new Error(`${reason} Reload the page; stored work is safe.`));
    void shells.interruptAll(reason);
  });

  async function dispose(): Promise<void> {
    browser.close();
    workspace.close();
    await shells.close();
    fileServer.end(new Error(CLOSED));
    // Files outside the workspace, npm's cache and stray processes all go with the container.
    container.teardown();
  }

  return {
    info: {
      runtime: 'webcontainer',
      network: 'open',
      abilities:
        'Commands run in a bash-like shell with the usual text tools and git, and with real node, npm and npx; native addons do not load. ' +
        'The network is open, but requests obey CORS, and a previewed page loads images from other sites only if they send CORP. ' +
        `Programs see the project at ${container.workdir}/${FOLDERS.workspace}, so use relative paths in code.`,
    },
    files: workspace.files,
    ports,
    browser,
    spawn: (command, options) => spawnCommand(shells, command, options, workspace.survey),
    openTerminal: (options) => openTerminal(container, shells, options),
    dispose: () => (disposed ??= dispose()),
  };
}
