import { Gunzip } from 'fflate';
import { LIMITS } from '../sandbox.ts';
import { Failure } from './errors.ts';
import { concat } from './text.ts';

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Goes in small steps, so that a bomb is refused before it has filled the memory. */
export function gunzip(bytes: Uint8Array): Uint8Array {
  if (!isGzip(bytes)) throw new Failure('not in gzip format');
  const chunks: Uint8Array[] = [];
  let size = 0;
  const stream = new Gunzip((chunk) => {
    if ((size += chunk.length) > LIMITS.workspaceBytes)
      throw new Failure('it unpacks to more than the workspace can hold');
    chunks.push(chunk);
  });
  try {
    for (let at = 0; at < bytes.length; at += 16384)
      stream.push(bytes.subarray(at, at + 16384), at + 16384 >= bytes.length);
  } catch (error) {
    throw error instanceof Failure ? error : new Failure('the compressed data is damaged or cut short');
  }
  return concat(chunks);
}
