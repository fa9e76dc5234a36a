import library from 'readable-stream';
import { named } from '../errors.ts';
import { Buffer } from './buffer.ts';

/** readable-stream is Node's own streams, as a package. It leaves out the bridges to web streams. */
const stream = library as unknown as typeof import('node:stream');
const { Stream, Readable, Writable, Duplex, Transform, PassThrough } = stream;
named({ Stream, Readable, Writable, Duplex, Transform, PassThrough });

function readableToWeb(source: InstanceType<typeof Readable>): ReadableStream {
  const chunks = source[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.isBuffer(value) ? new Uint8Array(value) : value);
    },
    cancel: () => void source.destroy(),
  });
}

function writableToWeb(target: InstanceType<typeof Writable>): WritableStream {
  return new WritableStream({
    write: (chunk) =>
      new Promise((resolve, reject) => target.write(chunk, (error) => (error ? reject(error) : resolve()))),
    close: () => new Promise((resolve) => target.end(resolve)),
    abort: (reason) => void target.destroy(reason),
  });
}

function writableFromWeb(target: WritableStream, options?: object): InstanceType<typeof Writable> {
  const writer = target.getWriter();
  return new Writable({
    ...options,
    write: (chunk, _encoding, done) => void writer.write(chunk).then(() => done(), done),
    final: (done) => void writer.close().then(() => done(), done),
  });
}

Object.assign(Readable, {
  toWeb: readableToWeb,
  fromWeb: (source: AsyncIterable<unknown>, options?: object) =>
    Readable.from(source, { objectMode: false, ...options }),
});
Object.assign(Writable, { toWeb: writableToWeb, fromWeb: writableFromWeb });
Object.assign(Duplex, {
  toWeb: (both: InstanceType<typeof Duplex>) => ({
    readable: readableToWeb(both),
    writable: writableToWeb(both),
  }),
  fromWeb: ({ readable, writable }: TransformStream) =>
    Duplex.from({
      readable: Readable.fromWeb(readable as never),
      writable: writableFromWeb(writable),
    } as never),
});

/** Two streams, each of which reads what is written to the other. */
function duplexPair(options?: object): InstanceType<typeof Duplex>[] {
  const waiting: ((() => void) | undefined)[] = [undefined, undefined];
  const sides = [0, 1].map(
    (side): InstanceType<typeof Duplex> =>
      new Duplex({
        ...options,
        read: () => waiting.splice(side, 1, undefined)[0]?.(),
        write(chunk, _encoding, done) {
          if (sides[1 - side]?.push(chunk)) done();
          else waiting[1 - side] = done;
        },
        final(done) {
          sides[1 - side]?.push(null);
          done();
        },
      }),
  );
  return sides;
}

stream.setDefaultHighWaterMark(false, 64 * 1024);
export const streams = Object.assign(Stream as typeof stream, { duplexPair });

async function buffer(source: AsyncIterable<string | Uint8Array>): Promise<Buffer> {
  const parts: Buffer[] = [];
  for await (const chunk of source) parts.push(Buffer.from(chunk));
  return Buffer.concat(parts);
}

const consumer =
  <Result>(convert: (whole: Buffer) => Result) =>
  (source: AsyncIterable<string | Uint8Array>) =>
    buffer(source).then(convert);

export const consumers = {
  buffer,
  text: consumer(String),
  bytes: consumer((whole) => new Uint8Array(whole)),
  json: consumer((whole) => JSON.parse(String(whole))),
  arrayBuffer: consumer((whole) => new Uint8Array(whole).buffer),
  blob: consumer((whole) => new Blob([new Uint8Array(whole)])),
};

/** `ReadableStream.from`, which Node has and Chromium does not. */
export function readableStreamFrom(source: Iterable<unknown> | AsyncIterable<unknown>): ReadableStream {
  const items =
    Symbol.asyncIterator in Object(source)
      ? (source as AsyncIterable<unknown>)[Symbol.asyncIterator]()
      : (source as Iterable<unknown>)[Symbol.iterator]();
  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await items.next();
        if (done) controller.close();
        else controller.enqueue(await value);
      },
      cancel: async (reason) => void (await items.return?.(reason)),
    },
    { highWaterMark: 0 },
  );
}

export function webStreams(): object {
  const names = Object.getOwnPropertyNames(globalThis).filter((name) => /Stream|QueuingStrategy/.test(name));
  return Object.fromEntries(names.map((name) => [name, Reflect.get(globalThis, name)]));
}
