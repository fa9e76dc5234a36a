// What `import … from 'tabwright/node'` gives.
import { realpathSync, statSync } from 'node:fs';
import { connectSandbox } from '../sandbox/remote';
import type { Sandbox } from '../sandbox/sandbox';
import { drive } from './drive';
import { openFolder } from './folder/read-folder';
import { messagePump } from './pump';

export interface SandboxOptions {
  /** It is copied, and never changed. Without one, the sandbox starts empty. */
  dir?: string;
  /** Secret-looking files, such as `.env`, that go into the sandbox all the same. */
  admit?: string[];
}

export interface FolderSandbox extends Sandbox {
  /** The secret-looking files that were kept out. */
  withheld: string[];
}

/** The embedded runtime on a copy of a folder, in headless Chromium. `dispose` ends it. */
export async function openSandbox({ dir, admit = [] }: SandboxOptions = {}): Promise<FolderSandbox> {
  if (dir !== undefined && !statSync(dir, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`There is no folder ${dir}, so no sandbox was opened.`);
  const warn = (note: string): void => console.warn(`tabwright: ${note}`);
  const files = dir === undefined ? [] : openFolder(realpathSync(dir), 'all', warn);

  const { port1, port2 } = new MessageChannel();
  let withheld: string[] = [];
  let end = (): void => {};
  const ended = new Promise<void>((resolve) => (end = resolve));
  const browser = drive({ kind: 'sandbox', admit, write: false }, () => files, {
    withheld: (paths) => void (withheld = paths),
    receive: messagePump(port1),
    deliver: (messages) => messages.forEach((message) => port1.postMessage(message)),
    released: () => ended,
  }).finally(() => port1.close());
  browser.catch(() => {});

  // A browser that does not start closes the port, and knows better why.
  const sandbox = await connectSandbox(port2).catch((error: unknown) =>
    browser.then(() => Promise.reject(error)),
  );
  return {
    ...sandbox,
    withheld,
    async dispose() {
      await sandbox.dispose().catch(() => {});
      end();
      await browser.catch(() => {});
    },
  };
}
