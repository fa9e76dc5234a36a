import { Deflate, Inflate } from 'pako';
import { Transform } from 'readable-stream';
import { codedError, lacking, named, requireFunction } from '../errors.ts';
import type { Program } from '../program.ts';
import { asBuffer, Buffer, bytesOf } from './buffer.ts';

interface Options {
  level?: number;
  windowBits?: number;
  memLevel?: number;
  strategy?: number;
  dictionary?: Uint8Array;
  maxOutputLength?: number;
  finishFlush?: number;
}

const constants = {
  ...{ Z_NO_FLUSH: 0, Z_PARTIAL_FLUSH: 1, Z_SYNC_FLUSH: 2, Z_FULL_FLUSH: 3, Z_FINISH: 4, Z_BLOCK: 5 },
  ...{ Z_OK: 0, Z_STREAM_END: 1, Z_NEED_DICT: 2, Z_STREAM_ERROR: -2, Z_DATA_ERROR: -3, Z_BUF_ERROR: -5 },
  ...{ Z_NO_COMPRESSION: 0, Z_BEST_SPEED: 1, Z_BEST_COMPRESSION: 9, Z_DEFAULT_COMPRESSION: -1 },
  ...{
    Z_DEFAULT_STRATEGY: 0,
    Z_FILTERED: 1,
    Z_HUFFMAN_ONLY: 2,
    Z_RLE: 3,
    Z_FIXED: 4,
    Z_DEFAULT_WINDOWBITS: 15,
    Z_DEFAULT_CHUNK: 16_384,
  },
};

/** zlib reads the container to use from the size of the window: plus 16 for gzip, 32 for either, negative for none. */
const FORMATS: Record<string, [typeof Deflate | typeof Inflate, (bits: number) => number]> = {
  Deflate: [Deflate, (bits) => bits],
  Inflate: [Inflate, (bits) => bits],
  Gzip: [Deflate, (bits) => bits + 16],
  Gunzip: [Inflate, (bits) => bits + 16],
  Unzip: [Inflate, (bits) => bits + 32],
  DeflateRaw: [Deflate, (bits) => -bits],
  InflateRaw: [Inflate, (bits) => -bits],
};

/** Returns the function that takes each piece of input, and throws Node's errors. */
function open(
  format: string,
  options: Options = {},
  emit: (bytes: Buffer) => void,
): (bytes: Uint8Array, flush: number) => void {
  const [Engine, windowOf] = FORMATS[format] as (typeof FORMATS)[string];
  const {
    level = -1,
    memLevel = 8,
    strategy = 0,
    windowBits = 15,
    dictionary,
    maxOutputLength = Infinity,
  } = options;
  const engine = new Engine({
    level,
    memLevel,
    strategy,
    windowBits: windowOf(windowBits),
    ...(dictionary && { dictionary }),
  } as never) as Inflate;
  let size = 0;
  engine.onData = (bytes: Uint8Array) => {
    size += bytes.length;
    if (size > maxOutputLength)
      throw codedError(
        RangeError,
        'ERR_BUFFER_TOO_LARGE',
        `Cannot create a Buffer larger than ${maxOutputLength} bytes`,
      );
    emit(Buffer.from(bytes));
  };
  return (bytes, flush) => {
    if (!engine.ended) engine.push(bytes, flush as never);
    const cut = flush === constants.Z_FINISH && (!engine.ended || engine.err === constants.Z_BUF_ERROR);
    if (cut)
      throw Object.assign(new Error('unexpected end of file'), {
        errno: constants.Z_BUF_ERROR,
        code: 'Z_BUF_ERROR',
      });
    if (engine.err)
      throw Object.assign(new Error(engine.msg), { errno: constants.Z_DATA_ERROR, code: 'Z_DATA_ERROR' });
  };
}

function convert(format: string, data: unknown, options?: Options): Buffer {
  const parts: Buffer[] = [];
  const bytes =
    data instanceof ArrayBuffer ? asBuffer(new Uint8Array(data)) : bytesOf(data, undefined, 'buffer');
  open(format, options, (part) => parts.push(part))(bytes, options?.finishFlush ?? constants.Z_FINISH);
  return Buffer.concat(parts);
}

function streamClass(format: string): new (options?: Options) => Transform {
  const FLUSH = Buffer.alloc(0);
  return class extends Transform {
    bytesWritten = 0;
    readonly #push: ReturnType<typeof open>;

    constructor(options?: Options) {
      super();
      this.#push = open(format, options, (bytes) => this.push(bytes));
    }

    override _transform(bytes: Buffer, _encoding: string, done: (error?: Error) => void): void {
      this.bytesWritten += bytes.length;
      this.#feed(bytes, bytes === FLUSH ? constants.Z_SYNC_FLUSH : constants.Z_NO_FLUSH, done);
    }

    override _flush(done: (error?: Error) => void): void {
      this.#feed(FLUSH, constants.Z_FINISH, done);
    }

    flush(...args: unknown[]): void {
      if (!this.writableEnded) this.write(FLUSH, args.find((arg) => typeof arg === 'function') as () => void);
    }

    close(done?: () => void): void {
      if (done) this.once('close', done);
      this.destroy();
    }

    #feed(bytes: Buffer, flush: number, done: (error?: Error) => void): void {
      try {
        this.#push(bytes, flush);
      } catch (error) {
        return done(error as Error);
      }
      done();
    }
  };
}

export function create({ loop }: Program): object {
  const brotli =
    'brotliCompress brotliCompressSync brotliDecompress brotliDecompressSync createBrotliCompress createBrotliDecompress';
  const zlib: Record<string, unknown> = {
    ...constants,
    constants,
    codes: constants,
    ...lacking(
      'zlib',
      `${brotli} BrotliCompress BrotliDecompress crc32 createZstdCompress createZstdDecompress`,
    ),
  };
  for (const format of Object.keys(FORMATS)) {
    const name = format.replace(/^./, (first) => first.toLowerCase());
    const Stream = streamClass(format);
    Object.assign(zlib, named({ [format]: Stream }));
    zlib[`create${format}`] = (options?: Options) => new Stream(options);
    zlib[`${name}Sync`] = (data: unknown, options?: Options) => convert(format, data, options);
    zlib[name] = (data: unknown, ...rest: unknown[]) => {
      const callback = rest.pop();
      requireFunction('callback', callback);
      try {
        const result = convert(format, data, rest[0] as Options);
        loop.defer(() => callback(null, result));
      } catch (error) {
        loop.defer(() => callback(error));
      }
    };
  }
  return zlib;
}
