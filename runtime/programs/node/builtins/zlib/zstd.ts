import { Decompress } from 'fzstd';
import { zlibError, type Codec, type Emit } from './codec.ts';
import { constants } from './constants.ts';

export function openZstdDecompress(emit: Emit): Codec {
  const parts: Uint8Array[] = [];
  const stream = new Decompress((bytes) => bytes.length > 0 && parts.push(bytes.slice()));
  return {
    push(bytes, flush) {
      try {
        stream.push(bytes, flush === constants.ZSTD_e_end);
      } catch (error) {
        throw zlibError((error as Error).message, 1, 'ZSTD_error_GENERIC');
      }
      parts.splice(0).forEach(emit);
    },
  };
}
