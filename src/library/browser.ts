// What `import … from 'tabwright/browser'` gives.
import frameHtml from '../../public/sandbox.html?raw';
import { bytesOf } from '../../common/encodings';
import { bootEmbedded } from '../sandbox/embedded';
import type { Sandbox } from '../sandbox/sandbox';

export interface SandboxOptions {
  /** By path, as in `{ 'src/cart.js': '…' }`. */
  files?: Record<string, string | Uint8Array>;
  /** For a page with a content security policy of its own: where it serves a copy of `dist/sandbox.html`. */
  frameUrl?: string;
}

let bundledFrame: string | undefined;

/** The embedded runtime, in a hidden frame of this page. `dispose` ends it. */
export async function openSandbox({ files = {}, frameUrl }: SandboxOptions = {}): Promise<Sandbox> {
  frameUrl ??= bundledFrame ??= URL.createObjectURL(new Blob([frameHtml], { type: 'text/html' }));
  const sandbox = await bootEmbedded({ frameUrl });
  try {
    await sandbox.files.reset(
      Object.entries(files).map(([path, content]) => ({
        path,
        node: {
          kind: 'file',
          bytes: typeof content === 'string' ? bytesOf(content) : content,
          executable: false,
        },
      })),
    );
    return sandbox;
  } catch (error) {
    await sandbox.dispose();
    throw error;
  }
}
