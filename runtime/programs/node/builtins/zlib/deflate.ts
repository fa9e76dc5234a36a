import { Deflate, Inflate } from 'pako';
import { cutShort, zlibError, type Codec, type Emit, type Options } from './codec.ts';
import { constants } from './constants.ts';

/** zlib reads the container to use from the size of the window: plus 16 for gzip, 32 for either, negative for none. */
export const DEFLATE_FORMATS: Record<string, [typeof Deflate | typeof Inflate, (bits: number) => number]> = {
  Deflate: [Deflate, (bits) => bits],
  Inflate: [Inflate, (bits) => bits],
  Gzip: [Deflate, (bits) => bits + 16],
  Gunzip: [Inflate, (bits) => bits + 16],
  Unzip: [Inflate, (bits) => bits + 32],
  DeflateRaw: [Deflate, (bits) => -Math.max(bits, 9)],
  InflateRaw: [Inflate, (bits) => -bits],
};

const BUF_ERROR = -5;

export function openDeflate(format: string, options: Options, emit: Emit): Codec {
  const [Engine, windowOf] = DEFLATE_FORMATS[format] as (typeof DEFLATE_FORMATS)[string];
  const { level = -1, memLevel = 8, strategy = 0, windowBits = 15, dictionary } = options;
  const settings = {
    level,
    memLevel,
    strategy,
    windowBits: windowOf(windowBits),
    ...(dictionary && { dictionary }),
  };
  const engine = new Engine(settings as never) as Inflate;
  engine.onData = emit;
  return {
    push(bytes, flush) {
      // Asked to flush, the library hands over what it has inflated so far, as Node always does.
      const mode = Engine === Inflate && flush !== constants.Z_FINISH ? constants.Z_SYNC_FLUSH : flush;
      if (!engine.ended) engine.push(bytes, mode as never);
      if (flush === constants.Z_FINISH && (!engine.ended || engine.err === BUF_ERROR)) throw cutShort();
      if (engine.err) throw zlibError(engine.msg, -3, 'Z_DATA_ERROR');
    },
  };
}
