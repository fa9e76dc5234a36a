import start, {
  CompressStream,
  DecompressStream,
  type BrotliStreamResult,
} from 'brotli-wasm/pkg.web/brotli_wasm.js';
import packed from 'brotli-wasm/pkg.web/brotli_wasm_bg.wasm';
import { compilePacked } from '../packed-wasm.ts';
import { cutShort, zlibError, type Codec, type Emit, type Options } from './codec.ts';
import { constants } from './constants.ts';

const PIECE_BYTES = 64 * 1024;
const FINISHED = 1;
const NEEDS_MORE_OUTPUT = 3;
const QUALITY = 1;

/** Calls until the input is used up. Returns whether the stream has ended. */
function drain(step: (input: Uint8Array) => BrotliStreamResult, input: Uint8Array, emit: Emit): boolean {
  for (;;) {
    const result = step(input);
    const { buf, code, input_offset: used } = result;
    result.free();
    if (buf.length > 0) emit(buf);
    if (code !== NEEDS_MORE_OUTPUT) return code === FINISHED;
    input = input.subarray(used);
  }
}

/** The library cannot flush, so what it holds back comes only at the end. */
function compressor({ params }: Options, emit: Emit): Codec {
  const stream = new CompressStream(params?.[QUALITY] ?? constants.BROTLI_DEFAULT_QUALITY);
  let ended = false;
  return {
    push(bytes, flush) {
      if (ended) return;
      if (bytes.length > 0) drain((input) => stream.compress(input, PIECE_BYTES), bytes, emit);
      if (flush !== constants.BROTLI_OPERATION_FINISH) return;
      ended = drain(() => stream.compress(undefined, PIECE_BYTES), bytes, emit);
      stream.free();
    },
  };
}

function decompressor(emit: Emit): Codec {
  const stream = new DecompressStream();
  let ended = false;
  function step(input: Uint8Array): BrotliStreamResult {
    try {
      return stream.decompress(input, PIECE_BYTES);
    } catch {
      throw zlibError('Decompression failed', -2, 'ERR__ERROR_FORMAT');
    }
  }
  return {
    push(bytes, flush) {
      if (ended) return;
      ended = drain(step, bytes, emit);
      if (ended) stream.free();
      else if (flush === constants.BROTLI_OPERATION_FINISH) throw cutShort();
    },
  };
}

export function create(): (format: string, options: Options, emit: Emit) => Codec {
  start(compilePacked(packed));
  return (format, options, emit) =>
    format === 'BrotliCompress' ? compressor(options, emit) : decompressor(emit);
}
