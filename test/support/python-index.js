// A Python package index on loopback. It is as plain as the simple API allows: JSON pages, hashes and files.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { strToU8, zipSync } from 'fflate';

const CACHE = resolve('.cache/python-packages');
export const WASM = 'pyemscripten_2026_0_wasm32';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const nameOf = (filename) =>
  filename
    .replace(/-\d.*/, '')
    .replace(/[-_.]+/g, '-')
    .toLowerCase();

/** The files that this machine's pip downloads with these arguments. It is asked only once. */
function downloadedByPip(args) {
  const folder = join(CACHE, sha256(args.join()).slice(0, 12));
  if (!existsSync(folder)) {
    mkdirSync(CACHE, { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    execFileSync('python3', ['-m', 'pip', 'download', '--no-deps', '--dest', draft, ...args], {
      stdio: 'pipe',
    });
    // Another test file may have been quicker.
    if (existsSync(folder)) rmSync(draft, { recursive: true });
    else renameSync(draft, folder);
  }
  return readdirSync(folder).map((filename) => ({ filename, bytes: readFileSync(join(folder, filename)) }));
}

/** The published wheels of exactly these releases, such as 'pluggy==1.6.0': pure ones, or those for WebAssembly. */
export const publishedWheels = (specs) =>
  downloadedByPip(['--only-binary', ':all:', '--python-version', '3.14', '--platform', WASM, ...specs]);

export const publishedSources = (specs) =>
  specs.flatMap((spec) => downloadedByPip(['--no-binary', spec.split('==')[0], spec]));

export const PYTEST = [
  'pytest==9.0.2',
  'pluggy==1.6.0',
  'iniconfig==2.3.0',
  'packaging==25.0',
  'pygments==2.19.2',
];

/** A wheel of a test's own. By default it holds one module, of its own name. */
export function madeWheel(
  name,
  version,
  { requires = [], extras = [], tag = 'py3-none-any', files, scripts, ...listed } = {},
) {
  const stem = `${name.replaceAll('-', '_')}-${version}`;
  const headers = [
    `Name: ${name}`,
    `Version: ${version}`,
    ...extras.map((extra) => `Provides-Extra: ${extra}`),
    ...requires.map((line) => `Requires-Dist: ${line}`),
  ];
  const texts = {
    ...(files ?? { [`${name.replaceAll('-', '_')}/__init__.py`]: `VERSION = '${version}'\n` }),
    [`${stem}.dist-info/METADATA`]: `Metadata-Version: 2.1\n${headers.join('\n')}\n`,
    ...(scripts && { [`${stem}.dist-info/entry_points.txt`]: `[console_scripts]\n${scripts}\n` }),
  };
  const bytes = zipSync(
    Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, strToU8(text)])),
  );
  return { filename: `${stem}-${tag}.whl`, bytes, ...listed };
}

/** A source archive of a test's own. */
export function madeSource(name, version, files) {
  const texts = { 'PKG-INFO': `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`, ...files };
  const entries = Object.entries(texts).map(([path, text]) => [`${name}-${version}/${path}`, strToU8(text)]);
  return { filename: `${name}-${version}.zip`, bytes: zipSync(Object.fromEntries(entries)) };
}

/**
 * Serves these files at `url`, which ends in /simple. A file's other fields go into its listing.
 * `cors` is for an index that the app uses. The command line needs none.
 */
export async function startIndex(files, { cors = false, port = 0 } = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url);
    requests.push(path);
    const listed = files
      .filter(({ filename }) => path === `/simple/${nameOf(filename)}/`)
      .map(({ bytes, ...file }) => ({
        url: `../../files/${file.filename}`,
        hashes: { sha256: sha256(bytes) },
        ...file,
      }));
    const body =
      listed.length > 0
        ? JSON.stringify({ meta: { 'api-version': '1.0' }, files: listed })
        : files.find(({ filename }) => path === `/files/${filename}`)?.bytes;
    response.writeHead(body ? 200 : 404, cors ? { 'access-control-allow-origin': '*' } : {}).end(body);
  });
  await new Promise((listening) => server.listen(port, '127.0.0.1', listening));
  function close() {
    server.closeAllConnections();
    return new Promise((closed) => server.close(closed));
  }
  return { url: `http://127.0.0.1:${server.address().port}/simple`, requests, close };
}
