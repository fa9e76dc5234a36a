import { buf as crc32 } from 'crc-32';
import { Transform } from 'readable-stream';
import { codedError, named, requireFunction } from '../../errors.ts';
import type { Program } from '../../program.ts';
import { asBuffer, Buffer, bytesOf } from '../buffer.ts';
import { withoutNew } from '../callable.ts';
import type { Codec, Emit, Options } from './codec.ts';
import { CODES, constants } from './constants.ts';
import { DEFLATE_FORMATS, openDeflate } from './deflate.ts';
import { openZstdDecompress } from './zstd.ts';

interface Format {
  open(options: Options, emit: Emit): Codec;
  /** The numbers by which this format knows the two kinds of flush. */
  flush: number;
  finish: number;
}

type Done = (error?: Error) => void;

/** Servers offer Zstandard if these are functions, so they are names without values. */
const ZSTD_COMPRESSION = ['ZstdCompress', 'zstdCompress', 'zstdCompressSync', 'createZstdCompress'];

function formatNamed(name: string, program: Program): Format {
  if (name === 'ZstdDecompress')
    return {
      open: (_, emit) => openZstdDecompress(emit),
      flush: constants.ZSTD_e_flush,
      finish: constants.ZSTD_e_end,
    };
  if (name in DEFLATE_FORMATS)
    return {
      open: (...args) => openDeflate(name, ...args),
      flush: constants.Z_FULL_FLUSH,
      finish: constants.Z_FINISH,
    };
  return {
    open: (...args) => program.builtin<typeof openDeflate>('internal/brotli')(name, ...args),
    flush: constants.BROTLI_OPERATION_FLUSH,
    finish: constants.BROTLI_OPERATION_FINISH,
  };
}

function convert({ open, finish }: Format, data: unknown, options: Options = {}): Buffer | object {
  const { maxOutputLength = Infinity, finishFlush = finish } = options;
  const bytes = data instanceof ArrayBuffer ? new Uint8Array(data) : bytesOf(data, undefined, 'buffer');
  const parts: Uint8Array[] = [];
  let size = 0;
  const codec = open(options, (part) => {
    if ((size += part.length) > maxOutputLength)
      throw codedError(
        RangeError,
        'ERR_BUFFER_TOO_LARGE',
        `Cannot create a Buffer larger than ${maxOutputLength} bytes`,
      );
    parts.push(part.slice());
  });
  codec.push(bytes, finishFlush);
  const buffer = Buffer.concat(parts);
  return options.info ? { buffer, engine: { bytesWritten: bytes.length } } : buffer;
}

function streamClass(format: Format): new (options?: Options) => Transform {
  /** An empty write carries a flush through the stream's queue. */
  const flushes = new WeakMap<Uint8Array, number>();
  return class extends Transform {
    bytesWritten = 0;
    /** The tar package drives a stream through this and `_processChunk`. */
    _handle = { close() {} };
    readonly #options: Options;
    #codec!: Codec;
    #taken?: Buffer[];

    constructor(options: Options = {}) {
      super(options as object);
      this.#options = options;
      this.reset();
    }

    reset(): void {
      this.#codec = format.open(this.#options, (bytes) =>
        (this.#taken ?? this).push(asBuffer(bytes.slice())),
      );
    }

    flush(...args: unknown[]): void {
      const done = args.find((arg) => typeof arg === 'function') as (() => void) | undefined;
      const marker = Buffer.alloc(0);
      flushes.set(marker, typeof args[0] === 'number' ? args[0] : format.flush);
      if (!this.writableEnded) this.write(marker, done);
      else if (done && this.readableEnded) queueMicrotask(done);
      else if (done) this.once('end', done);
    }

    /** The level cannot change midway, which alters only the size of the output. */
    params(_level: number, _strategy: number, done: () => void): void {
      this.flush(done);
    }

    close(done?: () => void): void {
      if (done) this.once('close', done);
      this.destroy();
    }

    _processChunk(bytes: Buffer, flush: number): Buffer {
      const taken = (this.#taken = [Buffer.alloc(0)]);
      this.#codec.push(bytes, flush);
      this.#taken = undefined;
      return Buffer.concat(taken);
    }

    override _transform(bytes: Buffer, _encoding: string, done: Done): void {
      this.bytesWritten += bytes.length;
      this.#feed(bytes, flushes.get(bytes) ?? this.#options.flush ?? constants.Z_NO_FLUSH, done);
    }

    override _flush(done: Done): void {
      this.#feed(Buffer.alloc(0), this.#options.finishFlush ?? format.finish, done);
    }

    #feed(bytes: Buffer, flush: number, done: Done): void {
      try {
        this.#codec.push(bytes, flush);
      } catch (error) {
        return done(error as Error);
      }
      done();
    }
  };
}

export function create(program: Program): object {
  const { loop } = program;
  const zlib: Record<string, unknown> = {
    ...constants,
    ...Object.fromEntries(ZSTD_COMPRESSION.map((name) => [name, undefined])),
    constants,
    codes: { ...CODES, ...Object.fromEntries(Object.entries(CODES).map(([name, code]) => [code, name])) },
    crc32: (data: unknown, before = 0) => crc32(bytesOf(data), before) >>> 0,
  };
  for (const name of [
    ...Object.keys(DEFLATE_FORMATS),
    'BrotliCompress',
    'BrotliDecompress',
    'ZstdDecompress',
  ]) {
    const format = formatNamed(name, program);
    const verb = name.replace(/^./, (first) => first.toLowerCase());
    const Stream = withoutNew(streamClass(format));
    Object.assign(zlib, named({ [name]: Stream }));
    zlib[`create${name}`] = (options?: Options) => new Stream(options ?? undefined);
    zlib[`${verb}Sync`] = (data: unknown, options?: Options) => convert(format, data, options ?? undefined);
    zlib[verb] = (data: unknown, ...rest: unknown[]) => {
      const callback = rest.pop();
      requireFunction('callback', callback);
      try {
        const result = convert(format, data, rest[0] ?? undefined);
        loop.defer(() => callback(null, result));
      } catch (error) {
        loop.defer(() => callback(error));
      }
    };
  }
  return zlib;
}
