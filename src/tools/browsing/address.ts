import { unescaped } from '../../../common/addresses';
import type { Opening } from '../../../runtime/preview/actions';
import type { ToolContext } from '../../harness/tool';
import { WORKSPACE } from '../../sandbox/sandbox';
import { locate, noSuchFile } from '../files/locate';

const LOOPBACK = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/;

/** What a model means by `url`: a server of the sandbox, or a file of the project. `paths` is for the policy. */
export async function openingOf(
  given: string,
  context: ToolContext,
): Promise<{ opening: Opening; paths?: string[] }> {
  const text = given
    .trim()
    .replace(/^file:\/\//i, '')
    .replace(/^:(?=\d)|^(?=\d+$)/, 'localhost:');
  const address = /^([\w.]+|\[[:\d]+\]):\d+([/?#]|$)/.test(text) ? `http://${text}` : text;
  if (!/^([a-z][\w+.-]*:|\/\/)/i.test(address)) return fileOpening(address, context);

  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || !LOOPBACK.test(url.hostname)) {
    throw new Error(
      `${given} was not opened. The browser reaches only this sandbox: a server, as in http://localhost:3000, or a file, as in index.html.`,
    );
  }
  return {
    opening: { action: 'open', source: Number(url.port || 80), path: url.pathname + url.search + url.hash },
  };
}

async function fileOpening(
  address: string,
  { sandbox, workspace }: ToolContext,
): ReturnType<typeof openingOf> {
  const [, name = '', rest = ''] = /^([^?#]*)(.*)$/s.exec(address) ?? [];
  // As in "/about": a route of the server that is open, or else a file at the project's root.
  const relative = name.startsWith('/') && !`${name}/`.startsWith(`${WORKSPACE}/`);
  const named = unescaped(relative ? `.${name}` : name);
  const found = await locate(sandbox.files, named);
  const { path, paths, node } =
    found.node?.kind === 'folder' ? await locate(sandbox.files, `${named}/index.html`) : found;

  if (node?.kind !== 'file') {
    if (relative) return { opening: { action: 'open', path: address, relative } };
    throw await noSuchFile(workspace, path);
  }
  if (/^\/|(^|\/)\./.test(path))
    throw new Error(`${path} was not opened. Hidden files, and those outside the project, are not served.`);
  const served = relative ? address : `/${path.split('/').map(encodeURIComponent).join('/')}${rest}`;
  return { opening: { action: 'open', source: path, path: served, relative }, paths };
}
