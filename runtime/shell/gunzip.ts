import { Inflate } from 'pako';
import { Failure } from './errors.ts';
import { concat } from './text.ts';

/** It is all held in memory, twice. */
const MAX_UNPACKED_BYTES = 256 * 2 ** 20;

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

// The runtime uses pako, a port of zlib itself: programs expect zlib's options, checks and exact bytes. The app
// uses fflate, which is a fraction of the size and writes zips. pip reads its wheels with that too.

/** Counts as it goes, so that a bomb is refused before it has filled the memory. */
export function gunzip(bytes: Uint8Array): Uint8Array {
  if (!isGzip(bytes)) throw new Failure('not in gzip format');
  const chunks: Uint8Array[] = [];
  let size = 0;
  const stream = new Inflate();
  stream.onData = (chunk) => {
    if ((size += chunk.length) > MAX_UNPACKED_BYTES)
      throw new Failure(`it unpacks to more than ${MAX_UNPACKED_BYTES / 2 ** 20} MB`);
    chunks.push(chunk);
  };
  stream.push(bytes, true);
  if (stream.err || !stream.ended) throw new Failure('the compressed data is damaged or cut short');
  return concat(chunks);
}
