import crc32 from 'crc-32';
import { Inflate } from 'fflate';
import { readBytes } from '../../../common/read-bytes';
import { counted, formatBytes } from '../../../common/words';
import { LIMITS } from '../../sandbox/sandbox';
import { yieldToEventLoop } from '../../../common/pace';
import { describeBadPath, isPlainPath } from '../paths';
import { fromPaths, type Opened, type SourceFolder } from '../source';
import { LITTER } from '../survey';
import { zipEntries, type ZipEntry } from './zip-directory';

/** A zip is read whole. */
const MAX_BYTES = LIMITS.workspaceBytes;
/** More than a workspace holds, because much of a zip may be left out. */
const MAX_ENTRIES = 4 * LIMITS.paths;
const [STORED, DEFLATED] = [0, 8];

/** Folders that are part of a project, and so not a wrapper around one even when they stand alone. */
const PROJECT_FOLDERS = /^(src|lib|tests?|node_modules|\..*)$/;

/** Lists a zip without unpacking it. One with a path that escapes is refused whole. */
export async function openZip(file: File): Promise<SourceFolder> {
  const refuse = (why: string): Error => new Error(`${file.name} ${why}`);
  const advice = 'Zip the project without node_modules and build output, or open its folder.';
  if (file.size > MAX_BYTES) throw refuse(`is larger than ${formatBytes(MAX_BYTES)}. ${advice}`);

  const items: { path: string; opened?: Opened }[] = [];
  try {
    for (const entry of zipEntries(await readBytes(file))) {
      const path = pathOf(entry.name);
      if (path === undefined) {
        throw refuse(
          `holds the path ${describeBadPath(entry.name.replaceAll('\\', '/'))}. Nothing was opened.`,
        );
      }
      if (entry.encrypted) throw refuse('needs a password. Unpack it yourself, and open the folder.');
      if (items.length >= MAX_ENTRIES) throw refuse(`holds over ${counted(MAX_ENTRIES, 'file')}. ${advice}`);
      if (path) items.push({ path, opened: entry.isFolder ? undefined : openedEntry(entry) });
    }
  } catch (error) {
    throw error instanceof RangeError
      ? refuse('is not a zip, or was cut short. Download or make it again.')
      : error;
  }

  const root = fromPaths(file.name.replace(/\.zip$/i, ''), items);
  const [only, ...others] = (await root.list()).filter(({ name }) => !LITTER.test(name));
  return only?.kind === 'folder' && others.length === 0 && !PROJECT_FOLDERS.test(only.name) ? only : root;
}

/** Windows may write backslashes. All else stays as it is spelled, since code refers to files by these names. */
function pathOf(name: string): string | undefined {
  if (/^([\\/].|[a-z]:[\\/])/i.test(name)) return undefined;
  const parts = name.split(/[\\/]/);
  const path = parts.filter((part) => part !== '' && part !== '.').join('/');
  return path === '' || isPlainPath(path) ? path : undefined;
}

function openedEntry(entry: ZipEntry): Opened {
  const isLink = (entry.unixMode & 0o170000) === 0o120000;
  return {
    size: entry.size,
    type: isLink ? 'symlink' : entry.unixMode & 0o100 ? 'executable' : undefined,
    async read() {
      if (entry.method !== STORED && entry.method !== DEFLATED) {
        throw new Error('It is packed by an unusual method. Unpack the zip yourself, and open the folder.');
      }
      const bytes = await unpack(entry).catch(() => undefined);
      if (bytes?.length === entry.size && crc32.buf(bytes) >>> 0 === entry.crc) return bytes;
      throw new Error('The zip is damaged there. Download or make it again.');
    },
  };
}

/** In small steps, so that an entry which lies about its size is caught long before it fills the memory. */
async function unpack(entry: ZipEntry): Promise<Uint8Array> {
  const STEP = 2 ** 14;
  const data = entry.data();
  if (entry.method === STORED) return data.slice(0, entry.size);
  const bytes = new Uint8Array(entry.size);
  let filled = 0;
  const inflate = new Inflate((chunk) => {
    bytes.set(chunk, filled);
    filled += chunk.length;
  });
  for (let at = 0; at < data.length; at += STEP) {
    await yieldToEventLoop();
    inflate.push(data.subarray(at, at + STEP), at + STEP >= data.length);
  }
  return bytes;
}
