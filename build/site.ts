import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { buildSync } from 'esbuild';
import type { Plugin } from 'vite';
import { headersFor } from '../common/closed-pages.ts';
import { licenses } from './licenses.ts';

/** In a tag, so that it holds on any host. The sandbox's pages have policies of their own, which a header would break. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'self'",
  // WebAssembly is for the model inside the tab.
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  // The editor and the terminal write their own style elements.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  // The user chooses the endpoint, the registry and the MCP servers.
  'connect-src * blob: data:',
  // WebContainer's host and its previews, whose names are StackBlitz's to change; and a stand-in for them.
  "frame-src 'self' https: http://localhost:* http://127.0.0.1:*",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** Read by the host or the command line, or fetched afresh each time. */
const NOT_KEPT = /^(sw\.js|config\.json|_headers|headless\.html|licenses\.txt)$|(^|\/)\./;

/** Finishes the built site: its content security policy, its licences, and a service worker that knows every file. */
export function site(): Plugin {
  let folder = '';
  return {
    name: 'site',
    apply: (config, { command }) => command === 'build' && !config.root,
    configResolved: (config) => void (folder = resolve(config.root, config.build.outDir)),
    transformIndexHtml: (html, { path }) =>
      path === '/index.html'
        ? html.replace(
            /<meta charset.*>/,
            `$&\n    <meta http-equiv="Content-Security-Policy" content="${CONTENT_SECURITY_POLICY}" />`,
          )
        : html,
    writeBundle() {
      writeFileSync(join(folder, 'licenses.txt'), licenses());
      writeServiceWorker(folder);
    },
  };
}

/** The dev server closes the same pages as the hosts do. */
export const closedPages = (): Plugin => ({
  name: 'closed-pages',
  configureServer: ({ middlewares }) =>
    void middlewares.use(({ url = '' }, response, next) => {
      response.setHeaders(new Headers(headersFor(url)));
      next();
    }),
});

function writeServiceWorker(folder: string): void {
  const hashes = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile())
    .map((item) => relative(folder, join(item.parentPath, item.name)).replaceAll(sep, '/'))
    .filter((path) => !NOT_KEPT.test(path))
    .sort()
    .map((path) => [path, sha256(readFileSync(join(folder, path)))] as const);
  const site = {
    version: sha256(JSON.stringify(hashes)).slice(0, 12),
    // Hosts rewrite pages, and instructors edit courses. Only the assets are sure to arrive as they were built.
    files: Object.fromEntries(
      hashes.map(([path, hash]) => [path, path.startsWith('assets/') ? `sha256-${hash}` : null]),
    ),
    // 10 MB and more, for Python or a model inside the tab, which most visitors never load.
    onDemand: hashes
      .map(([path]) => path)
      .filter((path) => /\.wasm$|^assets\/(sandbox-python-|python-.*\.bin$)/.test(path)),
  };
  const entryPoints = ['src/offline/service-worker.ts'];
  const built = buildSync({
    entryPoints,
    bundle: true,
    minify: true,
    write: false,
    define: { SITE: JSON.stringify(site) },
  });
  writeFileSync(join(folder, 'sw.js'), built.outputFiles[0]?.text ?? '');
}

function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('base64');
}
