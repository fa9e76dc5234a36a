import { unzipSync } from 'fflate';
import { LIMITS } from '../../contract.ts';
import { reasonOf } from '../../shell/errors.ts';
import { gunzip, isGzip } from '../../shell/gunzip.ts';
import { leadsOutside, readTar } from '../../shell/tar.ts';
import { decode } from '../../shell/text.ts';
import { distributionOf, Refusal, type Distribution, type Files } from './distribution.ts';

function unzip(bytes: Uint8Array): [string, Uint8Array][] {
  let size = 0;
  return Object.entries(
    unzipSync(bytes, {
      filter({ name, originalSize }) {
        if ((size += originalSize) > LIMITS.workspaceBytes) throw new Error('it is too large');
        return !name.endsWith('/');
      },
    }),
  );
}

/** The regular files of a zip or a gzipped tar. */
export function unpack(bytes: Uint8Array): Files {
  let files: Files;
  try {
    files = new Map(
      isGzip(bytes)
        ? readTar(gunzip(bytes)).flatMap(({ kind, name, bytes }) => (kind === 'file' ? [[name, bytes]] : []))
        : unzip(bytes),
    );
  } catch (error) {
    throw new Refusal(`its archive cannot be read (${reasonOf(error)})`);
  }
  const escaping = [...files.keys()].find((path) => path.startsWith('/') || leadsOutside(path));
  if (escaping) throw new Refusal(`it holds a path that leads outside its folder (${escaping})`);
  return files;
}

export function readWheel(bytes: Uint8Array): Distribution {
  const files = unpack(bytes);
  const [, metadata] = [...files].find(([path]) => /^[^/]+\.dist-info\/METADATA$/.test(path)) ?? [];
  if (!metadata) throw new Refusal('its wheel has no METADATA');
  return { ...distributionOf(decode(metadata)), files };
}
