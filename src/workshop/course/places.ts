import { exactText, readableText } from '../../../common/encodings';
import { messageOf } from '../../../common/errors';
import { readAtMost } from '../../../common/read-bytes';
import { openZip } from '../../projects/zip/read-zip';
import { folderOfSources, type Source, type SourceFolder } from '../../projects/source';
import { LITTER } from '../../projects/survey';
import { Fault } from '../run/problem';
import type { ReadFile } from './course';

// The places that a course can be read from.

const MAX_FILE = 2 ** 20;
const MAX_ZIP = 50 * 2 ** 20;
const WAIT_MS = 60_000;

function refuseAsLarge(file: string): never {
  throw new Fault({ file, message: 'A file of a course may be 1 MB at most.' });
}

export function inFiles(files: Record<string, string>): ReadFile {
  return async (path) => (Object.hasOwn(files, path) ? files[path] : undefined);
}

/** Names match in any letter case. A course may lie inside folders that hold nothing else, as downloads do. */
export async function inFolder(root: SourceFolder): Promise<ReadFile> {
  const spelling = (name: string): string => name.normalize().toLowerCase();
  const listings = new Map<SourceFolder, Promise<Source[]>>();
  async function find(path: string): Promise<Source | undefined> {
    let found: Source | undefined = root;
    for (const part of path.split('/')) {
      if (found?.kind !== 'folder') return undefined;
      const listing: Promise<Source[]> = listings.get(found) ?? found.list();
      listings.set(found, listing);
      const children = await listing;
      found =
        children.find(({ name }) => name === part) ??
        children.find(({ name }) => spelling(name) === spelling(part));
    }
    return found;
  }

  const [only, ...others] = (await root.list()).filter(
    ({ name, kind }) => kind === 'folder' && !LITTER.test(name) && !name.startsWith('.'),
  );
  if (!(await find('course.md')) && only?.kind === 'folder' && others.length === 0) return inFolder(only);

  return async (path) => {
    const found = await find(path);
    if (found?.kind !== 'file') return undefined;
    const opened = await found.open();
    if (opened.size > MAX_FILE) refuseAsLarge(path);
    return courseText(await opened.read());
  };
}

export async function inZip(file: File): Promise<ReadFile> {
  if (file.size > MAX_ZIP) throw new Error(`${file.name} is larger than 50 MB, which no course needs.`);
  return inFolder(await openZip(file));
}

/** A zip, a folder, or all that a folder holds. */
export function inDrop(dropped: { source: Source; file?: File }[]): Promise<ReadFile> {
  const zip = dropped.length === 1 ? dropped[0]?.file : undefined;
  if (zip && /\.zip$/i.test(zip.name)) return inZip(zip);
  return inFolder(
    folderOfSources(
      '',
      dropped.map(({ source }) => source),
    ),
  );
}

/** A folder on a web server. It need not list its files, since each has a known name. */
export function onServer(folder: URL): ReadFile {
  return async (path) => {
    const response = await get(new URL(path.split('/').map(encodeURIComponent).join('/'), folder));
    // Hosts of single-page sites answer with that page for whatever they lack.
    if (!response || response.headers.get('content-type')?.startsWith('text/html')) return undefined;
    return courseText((await readAtMost(response, MAX_FILE)) ?? refuseAsLarge(path));
  };
}

/** The address of a zip, of a course.md, or of the folder that holds one. */
export async function atAddress(address: string): Promise<ReadFile> {
  const written = address.trim();
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error('Give a whole address, starting with https://.');
  if (/\.zip$/i.test(url.pathname)) return inZip(await download(url));

  const folder = new URL(url);
  folder.pathname = url.pathname.replace(/\/(course\.md)?$|$/i, '/');
  const read = onServer(folder);
  if (await read('course.md').catch(() => undefined)) return read;
  // The download links of file hosts seldom end in .zip.
  const file = await download(url).catch(() => undefined);
  return file && (await file.slice(0, 2).text()) === 'PK' ? inZip(file) : read;
}

async function download(url: URL): Promise<File> {
  const response = await get(url);
  if (!response) throw new Error(`There is nothing at ${url.href}. Check the address.`);
  const bytes = await readAtMost(response, MAX_ZIP);
  if (!bytes) throw new Error('That zip is larger than 50 MB, which no course needs.');
  return new File([bytes], url.pathname.slice(url.pathname.lastIndexOf('/') + 1));
}

/** Undefined where the server has no such file. Buckets say so with 403. */
async function get(url: URL): Promise<Response | undefined> {
  const options = {
    referrerPolicy: 'no-referrer',
    cache: 'no-cache',
    signal: AbortSignal.timeout(WAIT_MS),
  } as const;
  const response = await fetch(url, options).catch((error: unknown) => {
    const why =
      url.origin === location.origin
        ? 'Check your connection.'
        : 'It may be down, or not allow other sites to read it (CORS). Download the course as a zip and open that.';
    throw new Error(`${url.host} could not be read. ${why} (${messageOf(error)})`, { cause: error });
  });
  if (response.status === 404 || response.status === 403) return undefined;
  if (!response.ok) throw new Error(`${url.href} answered with status ${response.status}. Try again.`);
  return response;
}

/** Version 1 of the course format reads a file that is not UTF-8 as Windows-1252, and released courses rely on it. */
function courseText(bytes: Uint8Array): string {
  return readableText(bytes, exactText(bytes) === undefined ? 'windows-1252' : 'utf-8');
}
