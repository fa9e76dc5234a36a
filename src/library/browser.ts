// What `import … from 'tabwright/browser'` gives.
import previewHtml from '../../public/preview.html?raw';
import frameHtml from '../../public/sandbox.html?raw';
import { bootEmbedded } from '../sandbox/embedded';
import { asFiles } from '../sandbox/nodes';
import type { Sandbox } from '../sandbox/sandbox';

export interface SandboxOptions {
  /** By path, as in `{ 'src/cart.js': '…' }`. */
  files?: Record<string, string | Uint8Array>;
  /** For a page with a content security policy of its own: where it serves a copy of `dist/sandbox.html`. */
  frameUrl?: string;
  /** Where this page's own host serves a copy of `dist/preview.html`, with the header `Connection-Allowlist: ()`. */
  previewUrl?: string;
}

let bundledFrame: string | undefined;
let bundledPreview: string | undefined;

const addressOf = (html: string): string => URL.createObjectURL(new Blob([html], { type: 'text/html' }));

/** The embedded runtime, in a hidden frame of this page. `dispose` ends it. */
export async function openSandbox({
  files = {},
  frameUrl,
  previewUrl,
}: SandboxOptions = {}): Promise<Sandbox> {
  frameUrl ??= bundledFrame ??= addressOf(frameHtml);
  previewUrl ??= bundledPreview ??= addressOf(previewHtml);
  const sandbox = await bootEmbedded({ frameUrl, previewUrl });
  try {
    await sandbox.files.reset(asFiles(files));
    return sandbox;
  } catch (error) {
    await sandbox.dispose();
    throw error;
  }
}
