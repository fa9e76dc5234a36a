import { decoderFor } from '../../../common/encodings';
import { readBytes } from '../../../common/read-bytes';
import { tokenIn } from './open-link';
import type { Offer } from '../../projects/open-project';
import { bodyOf, get } from '../../projects/remote/download';
import { gitHubPlace } from '../../projects/remote/github-url';

/** Less than a workspace holds, since a link from anyone can start this download. */
const MAX_DOWNLOAD_BYTES = 256 * 2 ** 20;

export type Fetched =
  { kind: 'link'; token: string } | { kind: 'project'; offer: Offer } | { kind: 'export'; file: File };

export const LINK_FILE_SUFFIX = '.tabwright';

export async function fetchArriving(arriving: { token: string } | { from: string }): Promise<Fetched> {
  return 'token' in arriving ? { kind: 'link', token: arriving.token } : fetchShared(arriving.from);
}

/** What is at an address: a Tabwright link or a saved one, a place on GitHub, a zip, or an exported session. */
async function fetchShared(address: string): Promise<Fetched> {
  const token = tokenIn(address);
  if (token !== undefined) return { kind: 'link', token };

  const url = urlOf(address);
  const inner = url.searchParams.get('from');
  if (inner && url.origin === location.origin) return fetchShared(inner);
  const place = gitHubPlace(url);
  if (!place || place.kind === 'file') return fetchFile(place?.url ?? url);
  const { gitHubSource } = await import('../../projects/remote/github');
  return { kind: 'project', offer: { source: await gitHubSource(place), origin: 'link' } };
}

/** By its contents, since hosts and downloads rename files. */
async function readSharedFile(file: File): Promise<Fetched> {
  const start = await readBytes(file.slice(0, 200));
  const decoder = decoderFor(start);
  const opening = decoder.decode(start).trimStart();
  if (opening.startsWith('PK')) {
    const { openZip } = await import('../../projects/zip/read-zip');
    return { kind: 'project', offer: { source: await openZip(file), origin: 'link' } };
  }
  if (opening.startsWith('{')) return { kind: 'export', file };
  const token = opening.startsWith('<') ? undefined : tokenIn(decoder.decode(await readBytes(file)));
  if (token !== undefined) return { kind: 'link', token };
  throw new Error(
    `${file.name} is not a shared Tabwright file, a zip or an export. If that address shows a page, use the file's raw address.`,
  );
}

async function fetchFile(url: URL): Promise<Fetched> {
  const response = await get(url.href);
  if (!response.ok)
    throw new Error(`${url.host} answered with status ${response.status} for that address. Check it.`);
  const name = url.pathname.split('/').at(-1) || url.host;
  return readSharedFile(new File([await bodyOf(response, MAX_DOWNLOAD_BYTES)], name));
}

function urlOf(address: string): URL {
  const text = address.trim().replace(/^git@github\.com:/, 'github.com/');
  const hasHost = /^[\w-]+(\.[\w-]+)+(:\d+)?\//.test(text);
  const whole = hasHost ? `https://${text}` : text;
  const url = URL.canParse(whole, location.href) && new URL(whole, location.href);
  if (text && url && /^https?:$/.test(url.protocol)) return url;
  throw new Error(
    'That is not a web address. Paste a Tabwright link, or the address of a GitHub repository, a gist or a zip.',
  );
}
